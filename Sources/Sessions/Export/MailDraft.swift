import Foundation
import Support

/// An unsent e-mail with one picture attached, as RFC 5322 and MIME describe it.
struct MailDraft {
    var recipients: [Mailbox]
    var subject: String
    var text: String
    var date: Instant
    var jpeg: [UInt8]

    /// The MIME boundary. Base64 uses no hyphen or underscore, so this text cannot occur inside a part.
    private static let boundary = "=_curbside-part"

    var bytes: [UInt8] {
        let to = recipients.isEmpty ? [] : ["To: " + recipients.map(\.header).joined(separator: ",\r\n ")]
        let lines =
            to + [
                "Subject: " + subject.asHeaderWords, "Date: " + headerDate, "X-Unsent: 1", "MIME-Version: 1.0",
                "Content-Type: multipart/mixed; boundary=\"\(Self.boundary)\"", "",
            ]
            + Self.part(Array(text.replacing("\n", with: "\r\n").utf8), ["Content-Type: text/plain; charset=utf-8"])
            + Self.part(jpeg, ["Content-Type: image/jpeg", "Content-Disposition: attachment; filename=\"frame.jpg\""])
        return Array((lines + ["--\(Self.boundary)--", ""]).joined(separator: "\r\n").utf8)
    }

    private static func part(_ contents: [UInt8], _ headers: [String]) -> [String] {
        let encoded = Data(contents).base64EncodedString(options: .lineLength76Characters)
        return ["--" + boundary] + headers + ["Content-Transfer-Encoding: base64", "", encoded]
    }

    private var headerDate: String {
        let months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
        let (year, month, day) = date.date
        return "\(day) \(months[month - 1]) \(year) \(date.description.dropFirst(11).prefix(8)) +0000"
    }
}

/// An e-mail address, with its owner's name if one was given.
struct Mailbox: Equatable {
    let name: String
    let address: String

    /// Parses a list of addresses, such as `a@example.org, "Doe, Jo" <jo@example.org>`.
    static func list(_ text: String) throws(Failure) -> [Mailbox] {
        var isQuoted = false
        let entries = text.split { character in
            if character == "\"" { isQuoted.toggle() }
            return character == "," && !isQuoted
        }
        var mailboxes: [Mailbox] = []
        for entry in entries.map({ $0.trimmingCharacters(in: .whitespaces) }) where !entry.isEmpty {
            guard let mailbox = Mailbox(entry) else {
                throw Failure(
                    "--mail-to", "\(entry.quoted) is not an address; write name@example.org or Name <name@example.org>")
            }
            mailboxes.append(mailbox)
        }
        return mailboxes
    }

    private init?(_ entry: String) {
        if entry.hasSuffix(">"), let open = entry.lastIndex(of: "<") {
            name = entry[..<open].trimmingCharacters(in: CharacterSet(charactersIn: " \""))
            address = String(entry[open...].dropFirst().dropLast())
        } else {
            (name, address) = ("", entry)
        }
        let halves = address.split(separator: "@", omittingEmptySubsequences: false)
        let isPlain = address.utf8.allSatisfy { (0x21..<0x7F).contains($0) && !"\"(),:;<>[\\]".utf8.contains($0) }
        guard halves.count == 2, !halves.contains(where: \.isEmpty), isPlain, address.count <= 254,
            name.utf8.allSatisfy({ $0 >= 0x20 })
        else { return nil }
    }

    fileprivate var header: String { name.isEmpty ? address : "\(name.asEncodedWords)\r\n <\(address)>" }
}

extension String {
    /// This text in a form that is safe in a header. Short printable ASCII is left unencoded, to keep the file
    /// readable.
    fileprivate var asHeaderWords: String {
        utf8.count <= 68 && utf8.allSatisfy { $0 >= 0x20 && $0 < 0x7F } && !contains("=?") ? self : asEncodedWords
    }

    /// This text as RFC 2047 encoded words. No character is split between words, and each word fits on a line of 76
    /// characters together with the header's name.
    fileprivate var asEncodedWords: String {
        var pieces: [[UInt8]] = [[]]
        for scalar in unicodeScalars {
            if pieces[pieces.count - 1].count + scalar.utf8.count > 39 { pieces.append([]) }
            pieces[pieces.count - 1] += scalar.utf8
        }
        return pieces.map { "=?utf-8?B?\(Data($0).base64EncodedString())?=" }.joined(separator: "\r\n ")
    }
}
