import Foundation
import Platform
import Renderer
import Support
import Video

/// The result of one of the `doctor` command's checks, such as the check for fonts.
struct Finding {
    let topic: String
    /// Whether exporting is impossible without this component.
    let isNeeded: Bool
    let found: [String]
    let advice: String?

    init(_ topic: String, isNeeded: Bool = false, found: [String], advice: String?) {
        (self.topic, self.isNeeded, self.found, self.advice) = (topic, isNeeded, found, advice)
    }

    var isPresent: Bool { !found.isEmpty }

    static var all: [Finding] { [renderer, encoders, fonts, display, cameras, receivers] }

    private static var renderer: Finding {
        do {
            let renderer = try Renderer()
            let advice = "It draws in software. That is enough, and a GPU's driver would be quicker."
            return Finding("OpenGL", isNeeded: true, found: [renderer.name], advice: renderer.isSoftware ? advice : nil)
        } catch {
            return Finding("OpenGL", isNeeded: true, found: [], advice: error.message)
        }
    }

    private static var encoders: Finding {
        let tried = [
            "libx264", "libx265", "libvpx-vp9", "prores_ks", "h264_nvenc", "hevc_nvenc", "h264_vaapi", "hevc_vaapi",
        ]
        let working = tried.filter { Encoding(codec: $0).works }
        let advice =
            working.contains("libx264")
            ? nil : "libx264, the usual one, is missing. Install Debian's libavcodec, or give --codec."
        let found = working.isEmpty ? [] : [working.joined(separator: ", ")]
        return Finding("Encoders", isNeeded: true, found: found, advice: advice)
    }

    private static var fonts: Finding {
        let usual = Fonts.file(covering: "A").map { Paths.name(of: $0.path) }
        var advice = usual?.hasPrefix("Inter") == true ? [] : ["Labels are designed for Inter: install fonts-inter."]
        let scripts: [Unicode.Scalar] = ["\u{4E2D}", "\u{627}", "\u{905}"]
        if scripts.contains(where: { Fonts.file(covering: $0) == nil }) {
            advice.append("For labels in every script, install fonts-noto-core and fonts-noto-cjk.")
        }
        return Finding(
            "Fonts", found: [usual].compactMap { $0 }, advice: advice.isEmpty ? nil : advice.joined(separator: " "))
    }

    private static var display: Finding {
        let environment = ProcessInfo.processInfo.environment
        let named = ["WAYLAND_DISPLAY", "DISPLAY"].compactMap { key in
            environment[key].flatMap { $0.isEmpty ? nil : "\(key) is \($0)" }
        }
        let advice = "The window needs a desktop, or `ssh -X`. `export` and `live --headless` need none."
        return Finding("Display", found: named, advice: named.isEmpty ? advice : nil)
    }

    private static var cameras: Finding {
        let found = Cameras.all.map { path, name in
            "\(path): \(name)" + (Cameras.obstacle(to: path).map { " (\($0))" } ?? "")
        }
        let none = "For `live`, plug in a USB camera, or give a stream's URL or a file as video.file."
        let advice = [found.isEmpty ? none : nil, Cameras.canBeRead ? nil : "Also, \(Cameras.missingLibrary)."]
            .compactMap { $0 }
        return Finding("Cameras", found: found, advice: advice.isEmpty ? nil : advice.joined(separator: " "))
    }

    private static var receivers: Finding {
        func files(in folder: String) -> [String] {
            ((try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []).sorted().map { folder + "/" + $0 }
        }
        // List the names in /dev/serial/by-id first, because they stay the same when a receiver is plugged in again.
        let steady = files(in: "/dev/serial/by-id")
        let others = files(in: "/dev").filter { path in
            ["ttyACM", "ttyUSB", "rfcomm", "gnss"].contains(where: Paths.name(of: path).hasPrefix)
                && !steady.contains { Files.areSame($0, path) }
        }
        var found = (steady + others).map { path in
            path + (access(path, R_OK) == 0 ? " (a serial port)" : " (to read it, join the group dialout)")
        }
        if isListening(on: 2947) { found.append("gpsd://localhost (something listens on gpsd's port)") }
        let advice = "For `live`, plug in a GPS receiver, start gpsd, or have a phone send NMEA or Pusher events."
        return Finding("Receivers", found: found, advice: found.isEmpty ? advice : nil)
    }

    /// Whether a TCP socket is listening on `port`, according to the kernel's socket table. No test connection is made,
    /// because gpsd is often set up to start when its first client connects.
    private static func isListening(on port: Int) -> Bool {
        let ending = String(format: ":%04X", port)
        return ["tcp", "tcp6"].contains { table in
            let text = String(decoding: (try? Files.read("/proc/net/" + table, limit: 64 << 20)) ?? [], as: UTF8.self)
            return text.split(separator: "\n").map { $0.split(separator: " ") }.contains {
                $0.count > 3 && $0[1].hasSuffix(ending) && $0[3] == "0A"
            }
        }
    }
}
