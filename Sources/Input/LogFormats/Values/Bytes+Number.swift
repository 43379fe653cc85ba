import Foundation

extension Bytes {
    /// The integer value, if the text consists of 1 to 18 digits and nothing else.
    var digits: Int? {
        guard count > 0, count <= 18 else { return nil }
        var value = 0
        for index in 0..<count {
            guard base[index].isDigit else { return nil }
            value = value * 10 + Int(base[index] - 48)
        }
        return value
    }

    /// The whole text parsed as a finite number. It may have a decimal point or comma, and an exponent. The result is
    /// nil for any other text, such as `-` or `NaN`.
    var number: Double? {
        let (value, length) = leadingNumber()
        return length == count ? value : nil
    }

    /// Returns the number at the start of the text, and its length in bytes.
    func leadingNumber(allowsComma: Bool = true) -> (value: Double?, length: Int) {
        let isTypesetMinus = self[0] == 0xE2 && starts(with: "\u{2212}")
        var index = isTypesetMinus ? 3 : self[0] == .minus || self[0] == .plus ? 1 : 0
        var (mantissa, exponent, digitCount, isFraction) = (UInt64(0), 0, 0, false)
        while index < count {
            let byte = base[index]
            if byte.isDigit {
                digitCount += 1
                if mantissa < 1_000_000_000_000_000_000 {
                    mantissa = mantissa * 10 + UInt64(byte - 48)
                    if isFraction { exponent -= 1 }
                } else if !isFraction {
                    exponent += 1
                }
            } else if !isFraction, byte == .point || (byte == .comma && allowsComma) {
                isFraction = true
            } else {
                break
            }
            index += 1
        }
        guard digitCount > 0 else { return (nil, 0) }
        if self[index] | 0x20 == UInt8(ascii: "e") {
            let start = index + (self[index + 1] == .minus || self[index + 1] == .plus ? 2 : 1)
            let end = skipping(from: start) { $0.isDigit }
            if end - start <= 3, let power = slice(start, end).digits {
                exponent += self[index + 1] == .minus ? -power : power
                index = end
            }
        }
        // A `Double` represents powers of ten up to 1e22 exactly, so a number of up to 15 digits is rounded correctly.
        let scale =
            abs(exponent) < Self.powersOfTen.count ? Self.powersOfTen[abs(exponent)] : pow(10, Double(abs(exponent)))
        let value = exponent < 0 ? Double(mantissa) / scale : Double(mantissa) * scale
        return (value.isFinite ? (isTypesetMinus || self[0] == .minus ? -value : value) : nil, index)
    }

    /// Reads a number as a spreadsheet shows it, possibly with thousands separators: `1,531.4`, `1.531,4` or `1 531`.
    /// `decimalMark` is the file's decimal mark, which decides whether `1,531` means 1531 or 1.531.
    func number(decimalMark: UInt8) -> Double? {
        let plain = number
        let otherMark: UInt8 = decimalMark == .point ? .comma : .point
        guard plain == nil || (self[count - 4] == otherMark && otherMark == .comma) else { return plain }
        return ungrouped(decimalMark: decimalMark) ?? plain ?? ungrouped(decimalMark: otherMark)
    }

    /// Reads a count of small units, such as milliseconds. In a file with decimal commas, `1.531` is read as 1531.
    func wholeCount(decimalMark: UInt8) -> Double? {
        ungrouped(decimalMark: decimalMark) ?? number(decimalMark: decimalMark)
    }

    private func ungrouped(decimalMark: UInt8) -> Double? {
        let sign = self[0] == .minus || self[0] == .plus ? 1 : 0
        var index = skipping(from: sign) { $0.isDigit }
        guard (1...3).contains(index - sign), self[sign] != 48 else { return nil }
        var kept = Array(prefix(index).buffer)
        while index < count, self[index] != decimalMark {
            let marks = ["\u{A0}", "\u{202F}", "\u{2019}", " ", "'", ",", "."] as [StaticString]
            guard let mark = marks.first(where: from(index).starts) else { return nil }
            let start = index + mark.utf8CodeUnitCount
            index = skipping(from: start) { $0.isDigit }
            guard index - start == 3 else { return nil }
            kept += slice(start, index).buffer
        }
        return (kept + from(index).buffer).withBytes(\.number)
    }

    /// The text parsed as a latitude or longitude in degrees. Accepted forms include `-12.5`, `12.5S`, `S 12.5°`,
    /// `12°30'00"S` and `12 30.0 S`.
    var degrees: Double? {
        if let number { return number }
        var (rest, sign) = (trimmed, 1.0)
        if let hemisphere = rest[0].hemisphereSign {
            (rest, sign) = (rest.from(rest[1] == .colon ? 2 : 1).trimmed, hemisphere)
        } else if let hemisphere = rest.last.hemisphereSign {
            (rest, sign) = (rest.prefix(rest.count - 1), hemisphere)
        }
        var total = 0.0
        for divisor in [1.0, 60, 3600] {
            guard case (let part?, let length) = rest.leadingNumber(), divisor == 1 || (0...60).contains(part) else {
                return nil
            }
            if part.sign == .minus { sign = -1 }
            total += abs(part) / divisor
            let next = rest.skipping(from: length) { $0 >= 0x80 || " '\":".utf8.contains($0) }
            if next == rest.count { return sign * total }
            guard next > length, part == part.rounded() else { return nil }
            rest = rest.from(next)
        }
        return nil
    }

    private static let powersOfTen = Array(sequence(first: 1.0) { $0 * 10 }.prefix(23))
}

extension UInt8 {
    /// The sign of a coordinate with this hemisphere letter: 1 for N and E, or -1 for S and W.
    var hemisphereSign: Double? {
        switch self | 0x20 {
        case UInt8(ascii: "n"), UInt8(ascii: "e"): 1
        case UInt8(ascii: "s"), UInt8(ascii: "w"): -1
        default: nil
        }
    }
}

extension Double {
    /// This number converted to degrees from NMEA's form `dddmm.mmmm`, in which the degrees are followed by minutes.
    var degreesFromPackedMinutes: Double? {
        let whole = (self / 100).rounded(.towardZero)
        let minutes = self - whole * 100
        return abs(minutes) <= 60 ? whole + minutes / 60 : nil
    }
}
