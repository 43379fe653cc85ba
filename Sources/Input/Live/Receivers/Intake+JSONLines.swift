import LogFormats
import Support
import Tracks

extension Intake {
    /// Reads one JSON message per line, until the input ends or the feeds are stopped.
    func followJSONLines(_ stream: ByteStream) throws(Failure) {
        var splitter = LineSplitter()
        while !isStopped {
            switch stream.read(within: .seconds(0.1)) {
            case .silence: break
            case .bytes(let bytes): for line in splitter.lines(adding: bytes) { try take(line) }
            case .ended:
                for line in splitter.finish() { try take(line) }
                return say(.warning("the input has ended, so no more fixes will come from it"))
            }
        }
    }

    private func take(_ line: LineSplitter.Line) throws(Failure) {
        guard case .text(let text) = line else { return drop(.oversized) }
        guard admitsMessage() else { return }
        guard let message = JSONValue(text) else { return drop(.malformed) }
        // A recording's header, Pusher's own events and gpsd's other reports hold no position, but are not malformed.
        let isAside =
            message["format"] != nil && message["latitude"] == nil
            || message["event"]?.text?.hasPrefix("pusher") == true
            || message["class"] != nil && message["lat"] == nil
        if !isAside { try take(message) }
    }
}
