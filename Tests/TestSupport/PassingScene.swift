/// `KerbScene` with something new in every frame: the car drives past, the light changes, and a tone sounds.
package enum PassingScene {
    /// Writes it, with 160×90 footage at 29.97 frames a second, and returns the scene file's path. The top left corner
    /// of frame `n` holds that number, which `frames(in:)` reads back. `filter` is applied to the footage last.
    package static func write(in scratch: Scratch, frames: Int, filter: String = "null", audio: String = "aac") throws
        -> String
    {
        let luma = "if(lt(Y,16)*lt(X,32),20+6*if(lt(X,16),mod(N,32),floor(N/32)),90+mod(N,100))"
        let graph =
            "color=s=160x90:r=30000/1001,trim=end_frame=\(frames),format=yuv420p,geq=lum='\(luma)':cb=128:cr=128"
        let seconds = Double(frames) * 1.001 / 30
        try ffmpeg(
            "-f", "lavfi", "-i", graph + "," + filter, "-f", "lavfi", "-i", "sine=d=\(seconds):r=48000", "-c:a", audio,
            "-fps_mode", "passthrough", "-enc_time_base:v", "1:30000", "-crf", "4", "-preset", "veryfast", "-g", "20",
            "-x264-params", "scenecut=0:b-adapt=0", "-f", "mov", scratch.path("video.mp4"))
        try scratch.write(
            "red.csv",
            "time,latitude,longitude\n"
                + (0...30).map { "\(1_714_564_800 + $0),50.00027,\(7.9999 + Double($0) * 1e-5)\n" }.joined())
        return try scratch.write("scene.toml", KerbScene.text)
    }

    /// Which frames a video or picture shows, as FFmpeg decodes it.
    package static func frames(in path: String) throws -> [Int] {
        let filter = "scale=out_range=tv,format=yuv420p,extractplanes=y,crop=32:8:0:4"
        let bytes = try ffmpeg("-i", path, "-vf", filter, "-fps_mode", "passthrough", "-f", "rawvideo", "-")
        return stride(from: 4 * 32, to: bytes.count, by: 8 * 32).map { row in
            let digits = [8, 24].map { (Int(bytes[row + $0]) - 17) / 6 }
            return digits[0] + 32 * digits[1]
        }
    }
}

/// What ffprobe says, one line for each stream, frame or packet.
package func ffprobe(_ path: String, _ entries: String, stream: String = "v:0") throws -> [String] {
    let command = [
        "ffprobe", "-v", "error", "-select_streams", stream, "-show_entries", entries, "-of", "csv=p=0", path,
    ]
    return try run(command).output.split(separator: "\n").map(String.init)
}

/// When each frame is shown, in seconds.
package func frameTimes(of path: String) throws -> [Double] {
    try ffprobe(path, "packet=pts_time").compactMap { Double($0.prefix { $0 != "," }) }.sorted()
}
