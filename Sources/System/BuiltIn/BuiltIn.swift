import CBuiltIn
import Foundation

/// The data files that are compiled into the program, so that they need not be installed separately.
package enum BuiltIn {
    package static var modelNames: [String] { curbside_models.all.map(\.title) }

    /// The DAE file of a built-in car. It is in metres, with y up and the nose along +z.
    package static func model(named name: String) -> [UInt8]? {
        curbside_models.all.first { $0.title == name }?.contents
    }

    /// The EGM96 geoid's height in metres at each whole degree: 181 rows from the south pole, each of 360 columns from
    /// 180° west.
    package static var geoid: [Int8] { curbside_geoid.contents.map(Int8.init(bitPattern:)) }

    /// The Python program that runs the detector, and the list of libraries that pip must install for it.
    package static var detectorProgram: String { String(decoding: curbside_detector_program.contents, as: UTF8.self) }
    package static var detectorRequirements: [UInt8] { curbside_detector_requirements.contents }

    package static let demoSceneName = "scene.toml"

    package enum Demo: String, CaseIterable, Sendable { case taxi, circuit }

    /// A demo's files, ready to be written into one folder.
    package static func files(of demo: Demo) -> [(name: String, bytes: [UInt8])] {
        (demo == .taxi ? curbside_demo : curbside_circuit).all.map { file in
            guard file.title == demoSceneName else { return (file.title, file.contents) }
            // In the repository the logs are in a separate folder, so the scene's paths to them are rewritten.
            let text = String(decoding: file.contents, as: UTF8.self)
            return (file.title, Array(text.replacingOccurrences(of: "../../Logs/", with: "").utf8))
        }
    }
}

extension CurbsideFileList {
    fileprivate var all: [CurbsideFile] { Array(UnsafeBufferPointer(start: files, count: count)) }
}

extension CurbsideFile {
    fileprivate var title: String { String(cString: name) }
    fileprivate var contents: [UInt8] { Array(UnsafeBufferPointer(start: bytes, count: count)) }
}
