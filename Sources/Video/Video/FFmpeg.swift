import CFFmpeg
import Foundation
import Support

/// Helpers for calling FFmpeg.
enum FFmpeg {
    private static let logIsCaptured: Void = cff_capture_log()

    /// Call this before opening anything. It silences FFmpeg's log, and clears this thread's last logged error.
    static func prepare() {
        logIsCaptured
        cff_take_logged_error()
    }

    /// Turns a negative status into a failure that reads `subject: what: cause`.
    @discardableResult
    static func check(_ status: Int32, _ subject: String, _ what: String) throws(Failure) -> Int32 {
        guard status < 0 else { return status }
        throw Failure(subject, "\(what): \(describe(status))")
    }

    static func describe(_ status: Int32) -> String {
        var text = [CChar](repeating: 0, count: 128)
        av_strerror(status, &text, text.count)
        return String(cString: text, length: text.count).lowercased()
    }

    /// The error that FFmpeg just logged on this thread. It is often more informative than the status code.
    static func loggedError() -> String? {
        cff_take_logged_error().map { String(cString: $0).trimmingCharacters(in: .whitespacesAndNewlines) }
    }

    /// Passes `options` to `call` as an FFmpeg dictionary. FFmpeg uses the options that it knows, and ignores the rest.
    static func withOptions(_ options: [String: String], _ call: (inout OpaquePointer?) -> Int32) -> Int32 {
        var dictionary: OpaquePointer?
        defer { av_dict_free(&dictionary) }
        for (key, value) in options { av_dict_set(&dictionary, key, value, 0) }
        return call(&dictionary)
    }

    /// A metadata dictionary, with its keys in lower case.
    static func entries(of dictionary: OpaquePointer?) -> [String: String] {
        var entries: [String: String] = [:]
        var entry: UnsafeMutablePointer<AVDictionaryEntry>?
        while let next = av_dict_get(dictionary, "", entry, AV_DICT_IGNORE_SUFFIX) {
            entries[String(cString: next.pointee.key).lowercased()] = String(cString: next.pointee.value)
            entry = next
        }
        return entries
    }

    /// Copies a C array from FFmpeg, up to but not including the terminator that `isEnd` recognises.
    static func list<Element>(_ start: UnsafePointer<Element>?, until isEnd: (Element) -> Bool) -> [Element] {
        guard let start else { return [] }
        var elements: [Element] = []
        while !isEnd(start[elements.count]) { elements.append(start[elements.count]) }
        return elements
    }
}

extension String {
    /// Makes a string from a C character array, which need not end with a null.
    init(cString characters: UnsafeRawPointer, length: Int) {
        self.init(decoding: UnsafeRawBufferPointer(start: characters, count: length).prefix { $0 != 0 }, as: UTF8.self)
    }
}

extension AVRational {
    static let microsecond = AVRational(num: 1, den: 1_000_000)

    var isPositive: Bool { num > 0 && den > 0 }

    /// Converts ticks of this time base to a time span. The result is clamped, since a damaged file can have huge
    /// values.
    func span(_ ticks: Int64) -> TimeSpan {
        TimeSpan(microseconds: av_rescale_q(ticks, self, .microsecond).clamped(to: -(1 << 55)...(1 << 55)))
    }

    func ticks(_ span: TimeSpan) -> Int64 { av_rescale_q(span.microseconds, .microsecond, self) }
}
