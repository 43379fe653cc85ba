import CLogLibraries
import Support

/// Receives the elements of an XML document. Element names are passed without their namespace prefix.
protocol XMLHandler: AnyObject {
    /// The opening text of the tags at which parsing can resume after damaged XML, such as `<trkpt`.
    var resumeTags: [StaticString] { get }
    func start(_ name: Bytes, attributes: XMLScanner.Attributes) throws
    /// Called at an element's end tag. `text` is the text since the previous tag, without surrounding white space.
    func end(_ name: Bytes, text: Bytes) throws
    /// Called after damaged XML and at the end of the file, so that the handler can discard a partly read element.
    func interrupt() throws
}

/// Streams XML through expat. No handler for external entities is set, so they are never fetched. Expat itself limits
/// the expansion of internal entities.
final class XMLScanner {
    struct Attributes {
        fileprivate let pairs: UnsafeMutablePointer<UnsafePointer<XML_Char>?>?

        subscript(name: StaticString) -> Bytes? {
            var index = 0
            while let key = pairs?[index], let value = pairs?[index + 1] {
                if Bytes(cString: key) == name { return Bytes(cString: value).trimmed }
                index += 2
            }
            return nil
        }
    }

    private let handler: any XMLHandler
    /// The expat parser. It is nil after damaged XML, until a tag is found at which parsing can resume.
    private var parser: XML_Parser?
    // Swift's run-time checks for exclusive access are off here, because they would take a tenth of the parsing time.
    @exclusivity(unchecked) private var bytesFed = 0
    @exclusivity(unchecked) private var bytesFedAtEvent = 0
    @exclusivity(unchecked) private var text: [UInt8] = []
    @exclusivity(unchecked) private var depth = 0
    @exclusivity(unchecked) private var failure: (any Error)?
    private var firstDamage: String?

    private init(_ handler: any XMLHandler) { self.handler = handler }

    deinit { XML_ParserFree(parser) }

    /// Parses the whole input, skipping any damaged parts, and reports the first damage to the collector.
    static func scan(_ input: LogInput, with handler: any XMLHandler, reportingTo collector: FixCollector) throws {
        let scanner = XMLScanner(handler)
        try scanner.makeParser()
        var isFirst = true
        try input.forEachPiece { piece in
            // Skip white space before the XML declaration. Expat treats it as an error, but saved files often have it.
            try scanner.feed(isFirst ? piece.from(piece.skipping(from: 0) { $0.isBlank }) : piece)
            isFirst = false
        }
        if let parser = scanner.parser, XML_Parse(parser, nil, 0, 1) != XML_STATUS_OK, scanner.firstDamage == nil {
            scanner.firstDamage = "the file is cut short at line \(xmlLineNumber(parser))"
        }
        if let failure = scanner.failure { throw failure }
        try handler.interrupt()
        if let damage = scanner.firstDamage { collector.report(damage: damage) }
    }

    /// The name of a document's first element, without its prefix.
    static func rootName(of head: Bytes) -> Bytes? {
        guard head.trimmed.starts(with: "<") else { return nil }
        var position = 0
        while let open = head.index(of: "<", from: position) {
            if head[open + 1].isLetter {
                let end = head.skipping(from: open + 1) { $0.isLetter || $0.isDigit || $0 == .colon }
                return head.slice(open + 1, end).localName
            }
            let isComment = head.from(open).starts(with: "<!--")
            position = isComment ? head.index(of: "-->", from: open) ?? head.count : open + 1
        }
        return nil
    }

    private func feed(_ piece: Bytes) throws {
        var rest = piece
        while !rest.isEmpty {
            if parser == nil {
                guard let tag = resumption(in: rest) else { return }
                rest = rest.from(tag)
                try makeParser()
                _ = parse(Bytes("<resumed>"))
            }
            let start = bytesFed
            // Expat copies all the input that it is given, and that work is repeated after each error. So once damage
            // has been found, the input is passed in small portions.
            let portion = firstDamage == nil ? rest : rest.prefix(4096)
            if parse(portion) {
                try checkLengths()
                rest = rest.from(portion.count)
                continue
            }
            if let failure { throw failure }
            let code = XML_GetErrorCode(parser)
            let cause = "line \(xmlLineNumber(parser)): \(String(cString: XML_ErrorString(code)))"
            guard code != XML_ERROR_AMPLIFICATION_LIMIT_BREACH else {
                throw Failure("its XML entities expand without bound, which no log's do; export it again")
            }
            firstDamage = firstDamage ?? "the XML is damaged (\(cause))"
            rest = rest.from(max(1, xmlByteIndex(parser) - start))
            XML_ParserFree(parser)
            parser = nil
            try handler.interrupt()
        }
    }

    /// Throws if a tag or an element's text is too long. Both need a limit, because expat parses an unfinished tag
    /// again with every new piece, and an element's text is kept in memory in full.
    private func checkLengths() throws {
        let lengths = [
            ("tag", bytesFed - bytesFedAtEvent, LogLimits.tagBytes), ("text", text.count, LogLimits.textBytes),
        ]
        for (name, length, limit) in lengths where length > limit {
            throw Failure("an XML \(name) is over the limit of \(limit >> 20) MB; export it again")
        }
    }

    private func resumption(in text: Bytes) -> Int? {
        let tags = handler.resumeTags
        var next = text.index(of: UInt8(ascii: "<"))
        while let open = next, !tags.contains(where: text.from(open).starts) {
            next = text.index(of: UInt8(ascii: "<"), from: open + 1)
        }
        return next
    }

    private func parse(_ bytes: Bytes) -> Bool {
        bytesFed += bytes.count
        let characters = UnsafeRawPointer(bytes.base).assumingMemoryBound(to: CChar.self)
        return XML_Parse(parser, characters, Int32(bytes.count), 0) == XML_STATUS_OK
    }

    private func makeParser() throws {
        // Only numbers and times are read, and every byte is valid Latin-1, so a wrongly declared encoding is harmless.
        parser = XML_ParserCreate("ISO-8859-1")
        guard parser != nil else { throw Failure("there is not enough memory to read it") }
        (bytesFed, bytesFedAtEvent, depth) = (0, 0, 0)
        XML_SetUserData(parser, Unmanaged.passUnretained(self).toOpaque())
        XML_SetStartElementHandler(parser) { context, name, pairs in
            XMLScanner.handle(context, name) { scanner, name in
                scanner.depth += 1
                guard scanner.depth <= LogLimits.nesting else { throw LogLimits.tooDeep }
                try scanner.handler.start(name, attributes: Attributes(pairs: pairs))
            }
        }
        XML_SetEndElementHandler(parser) { context, name in
            XMLScanner.handle(context, name) { scanner, name in
                scanner.depth -= 1
                try scanner.text.withBytes { try scanner.handler.end(name, text: $0.trimmed) }
            }
        }
        XML_SetCharacterDataHandler(parser) { context, characters, count in
            guard let context, let characters else { return }
            let scanner = Unmanaged<XMLScanner>.fromOpaque(context).takeUnretainedValue()
            scanner.bytesFedAtEvent = scanner.bytesFed
            let piece = Bytes(base: UnsafeRawPointer(characters).assumingMemoryBound(to: UInt8.self), count: Int(count))
            // Skip leading white space. Most text in a file is only the indentation between tags.
            if !scanner.text.isEmpty || !piece.trimmed.isEmpty { scanner.text.append(contentsOf: piece.buffer) }
        }
    }

    /// Runs `body` for an expat callback. A Swift error cannot be thrown through C code, so any error is stored and the
    /// parser is stopped.
    private static func handle(
        _ context: UnsafeMutableRawPointer?, _ name: UnsafePointer<XML_Char>?,
        _ body: (XMLScanner, Bytes) throws -> Void
    ) {
        guard let context, let name else { return }
        let scanner = Unmanaged<XMLScanner>.fromOpaque(context).takeUnretainedValue()
        guard scanner.failure == nil else { return }
        scanner.bytesFedAtEvent = scanner.bytesFed
        do {
            try body(scanner, Bytes(cString: name).localName)
            if !scanner.text.isEmpty { scanner.text.removeAll(keepingCapacity: true) }
        } catch {
            scanner.failure = error
            XML_StopParser(scanner.parser, 0)
        }
    }
}

extension Bytes {
    fileprivate var localName: Bytes { index(of: .colon).map { from($0 + 1) } ?? self }
}
