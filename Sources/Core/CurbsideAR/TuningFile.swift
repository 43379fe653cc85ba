import Foundation
import Settings
import Support

/// The members of a `tuning.json` that an app needs, before their values are checked. The test vectors are not read.
struct TuningFile: Decodable {
    struct Car: Decodable {
        let length: Double
        let width: Double
        let height: Double
        let outline: [[Double]]?
    }

    struct Value: Decodable {
        let value: SettingValue

        init(from decoder: any Decoder) throws {
            let single = try decoder.singleValueContainer()
            if let flag = try? single.decode(Bool.self) {
                value = .flag(flag)
            } else if let number = try? single.decode(Double.self) {
                value = .number(number)
            } else {
                value = .text(try single.decode(String.self))
            }
        }
    }

    private struct Header: Decodable {
        let format: Double
    }

    private enum CodingKeys: String, CodingKey {
        case settings, cars
        case focalLength = "focal_length"
    }

    let settings: [String: Value]
    let focalLength: Double
    let cars: [Car]
}

extension TuningFile {
    init(_ json: Data) throws {
        do {
            // Check the format first. Otherwise a newer file would fail on some member, which hides the real cause.
            let format = try JSONDecoder().decode(Header.self, from: json).format
            if format > Double(Tuning.format) {
                throw Failure(
                    "it has format \(format.trimmed()), and this release reads format \(Tuning.format); "
                        + "upgrade CurbsideAR")
            }
            guard format == Double(Tuning.format) else { throw Failure("there is no format \(format.trimmed())") }
            self = try JSONDecoder().decode(Self.self, from: json)
        } catch let error as DecodingError {
            throw Failure(error.cause + "; write it again with `curbside export -o tuning.json`")
        }
    }
}

extension DecodingError {
    fileprivate var cause: String {
        func name(_ path: [any CodingKey]) -> String {
            let parts = path.map { key in key.intValue.map { "[\($0)]" } ?? "." + key.stringValue.prefix(60) }
            return String(parts.joined().dropFirst())
        }
        switch self {
        case .keyNotFound(let key, let context):
            return "it has no " + name(context.codingPath + [key])
        case .typeMismatch(_, let context), .valueNotFound(_, let context):
            return context.codingPath.isEmpty
                ? "it is not a JSON object" : name(context.codingPath) + " has the wrong kind of value"
        case .dataCorrupted(let context):
            let detail = (context.underlyingError as NSError?)?.userInfo[NSDebugDescriptionErrorKey] as? String
            return "it is not valid JSON" + (detail.map { " (\($0.prefix(120)))" } ?? "")
        @unknown default:
            return "it is not valid JSON"
        }
    }
}
