import CFFmpeg
import Support

/// How video is compressed. A nil property takes the default for the container and the encoder.
package struct Encoding: Hashable, Sendable {
    /// One of FFmpeg's encoders, such as `libx265` or `h264_nvenc`, or a codec, such as `hevc`.
    package var codec: String?
    /// The constant rate factor. A lower value gives better quality.
    package var crf: Double?
    package var preset: String?
    package var keepsAlpha = false

    package init(codec: String? = nil, crf: Double? = nil, preset: String? = nil) {
        (self.codec, self.crf, self.preset) = (codec, crf, preset)
    }

    package static let presets = [
        "ultrafast", "superfast", "veryfast", "faster", "fast", "medium", "slow", "slower", "veryslow", "placebo",
    ]

    /// The video encoders that this FFmpeg was built with. A hardware encoder is listed even if its device is absent.
    package static var encoderNames: [String] {
        var (names, cursor): ([String], UnsafeMutableRawPointer?) = ([], nil)
        while let codec = av_codec_iterate(&cursor) {
            guard av_codec_is_encoder(codec) != 0, codec.pointee.type == AVMEDIA_TYPE_VIDEO else { continue }
            names.append(String(cString: codec.pointee.name))
        }
        return names
    }

    /// Throws if the encoder does not exist, does not suit the container, or does not accept one of the values.
    package func check(for container: Container) throws(Failure) {
        let encoder = try encoder(for: container)
        let scratch = CodecContext(encoder)
        _ = try options(for: String(cString: encoder.pointee.name), context: scratch.pointer)
        withExtendedLifetime(scratch) {}
    }

    /// A warning for each value that was given but that the encoder ignores.
    package func warnings(for container: Container) -> [Note] {
        guard let encoder = try? encoder(for: container) else { return [] }
        let (name, scratch) = (String(cString: encoder.pointee.name), CodecContext(encoder))
        defer { withExtendedLifetime(scratch) {} }
        let options = (try? options(for: name, context: scratch.pointer)) ?? [:]
        let traits = avcodec_descriptor_get(encoder.pointee.id)?.pointee.props ?? 0
        let hasQuality =
            traits & AV_CODEC_PROP_LOSSY != 0 && ![AV_CODEC_ID_DNXHD, AV_CODEC_ID_DVVIDEO].contains(encoder.pointee.id)
        let hasPresets =
            options["cpu-used"] != nil || av_opt_find(scratch.pointer, "preset", nil, 0, AV_OPT_SEARCH_CHILDREN) != nil
        return [
            crf != nil && !hasQuality ? "--crf is ignored, because \(name) has only one quality" : nil,
            preset != nil && !hasPresets ? "--preset is ignored, because \(name) has no presets" : nil,
        ].compactMap { $0.map(Note.warning) }
    }

    func encoder(for container: Container) throws(Failure) -> UnsafePointer<AVCodec> {
        let usual = container == .webm ? "libvpx-vp9" : keepsAlpha ? "prores_ks" : "libx264"
        let name = codec == "h265" ? "hevc" : codec ?? usual
        let byCodec = avcodec_descriptor_get_by_name(name).flatMap { avcodec_find_encoder($0.pointee.id) }
        guard let encoder = avcodec_find_encoder_by_name(name) ?? byCodec, encoder.pointee.type == AVMEDIA_TYPE_VIDEO
        else {
            let advice = name.nearest(in: Self.encoderNames).map { "did you mean \($0)?" }
            throw Failure(
                "--codec", "FFmpeg has no video encoder \(name.quoted); \(advice ?? "`ffmpeg -encoders` lists them")")
        }
        guard container.admits(encoder.pointee.id) else {
            let others = Container.allCases.filter { $0.admits(encoder.pointee.id) }.map { "." + $0.rawValue }
            let advice = others.isEmpty ? "choose another encoder" : "write \(others.joined(separator: " or ")) instead"
            throw Failure("--codec", "a .\(container.rawValue) file cannot hold \(name); \(advice)")
        }
        return encoder
    }

    /// The options to pass to the encoder. Each family of encoders has its own option names for quality and speed.
    func options(for encoder: String, context: UnsafeMutablePointer<AVCodecContext>) throws(Failure) -> [String: String]
    {
        let quality = crf ?? 20
        let whole = String(quality.integer(in: 0...63))
        var options: [String: String] = [:]
        options["preset"] = preset
        switch encoder {
        case "libx264", "libx264rgb", "libx265":
            guard quality <= 51 else { throw Failure("--crf", "\(encoder) takes 0 to 51, not \(quality.trimmed())") }
            options = ["crf": quality.trimmed(), "preset": Self.presets[try presetRank(for: encoder)]]
            // With closed GOPs (groups of pictures), an export can be cut or resumed at any keyframe.
            options["x265-params"] = "log-level=none:open-gop=0"
        case "libvpx-vp9", "libvpx", "libaom-av1":
            let speed = [8, 6, 5, 4, 3, 2, 1, 1, 0, 0][try presetRank(for: encoder)]
            options = ["crf": whole, "b": encoder == "libvpx" ? "100M" : "0", "cpu-used": "\(speed)", "row-mt": "1"]
            if encoder == "libvpx" { options["auto-alt-ref"] = "0" }
        case "libsvtav1":
            let isNumber = preset.flatMap { Int($0) } != nil
            options = ["crf": whole, "preset": isNumber ? preset ?? "" : "\(12 - (try presetRank(for: encoder)))"]
        case _ where encoder.hasSuffix("_nvenc"): options.merge(["rc": "vbr", "cq": whole, "b": "0"]) { $1 }
        case _ where encoder.hasSuffix("_vaapi") || encoder.hasSuffix("_qsv"): options["global_quality"] = whole
        case "dnxhd":
            // DNxHD supports only a few sizes and frame rates. Its successor, DNxHR, supports any.
            let deepProfile = context.pointee.pix_fmt == AV_PIX_FMT_YUV422P10LE ? "dnxhr_hqx" : "dnxhr_444"
            options["profile"] = context.pointee.pix_fmt == AV_PIX_FMT_YUV422P ? "dnxhr_hq" : deepProfile
        default:
            // Older codecs take a quantiser from 2 to 31. Codecs that take only a bit rate are given a high one.
            let pixels = Double(context.pointee.width) * Double(context.pointee.height)
            let rate = 0.2 * pixels * av_q2d(context.pointee.framerate)
            options["b"] = String(rate.integer(in: 100_000...400_000_000))
            // These codecs use no B-frames, so their GOPs are closed anyway. Some of them reject the closed-GOP flag.
            context.pointee.flags &= ~Int32(bitPattern: AV_CODEC_FLAG_CLOSED_GOP)
            context.pointee.flags |= AV_CODEC_FLAG_QSCALE
            context.pointee.global_quality = Int32((quality / 6).integer(in: 2...31)) * FF_QP2LAMBDA
        }
        return options
    }

    private func presetRank(for encoder: String) throws(Failure) -> Int {
        guard let rank = Self.presets.firstIndex(of: preset ?? "veryfast") else {
            let known = Self.presets.joined(separator: ", ")
            throw Failure("--preset", "\(encoder) has no preset \((preset ?? "").quoted); choose from \(known)")
        }
        return rank
    }
}
