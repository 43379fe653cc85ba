/// One item of GoPro's metadata format, made of a key, a type, a length and a value. Numbers are big-endian.
struct GPMFItem {
    let key: Bytes
    /// A letter that identifies the value's data type, or 0 if the value is a list of nested items.
    let type: UInt8
    let sampleSize: Int
    /// The bytes of the value. If the data is truncated, only the complete samples are included.
    let payload: Bytes
    let isCut: Bool

    var isList: Bool { type == 0 }
    var children: [GPMFItem] { isList ? Self.items(in: payload) : [] }
    var text: String { payload.prefix(200).trimmed.string }

    /// Returns the consecutive items in `bytes`, stopping at the first bytes that are not a valid item.
    static func items(in bytes: Bytes) -> [GPMFItem] {
        var (items, offset) = ([GPMFItem](), 0)
        while let item = GPMFItem(bytes.from(offset)) {
            items.append(item)
            offset += item.isCut ? bytes.count : item.length
        }
        return items
    }

    /// The item's length in bytes, including its header and padding.
    var length: Int { 8 + (payload.count + 3) / 4 * 4 }

    init?(_ bytes: Bytes) {
        key = bytes.prefix(4)
        guard bytes.count >= 8, key.buffer.allSatisfy({ $0.isLetter || $0.isDigit || $0 == .space }) else { return nil }
        (type, sampleSize) = (bytes[4], Int(bytes[5]))
        let size = sampleSize * Int(bytes.integer(at: 6, size: 2, bigEndian: true))
        isCut = 8 + size > bytes.count
        payload = bytes.slice(8, 8 + (isCut ? (bytes.count - 8) / sampleSize * sampleSize : size))
    }

    /// Returns the numbers of all the item's samples, in order. If the item's type is `?`, its samples are structures,
    /// and `layout` gives the types of their fields.
    func numbers(layout: [UInt8] = []) -> [Double] {
        let types = type == UInt8(ascii: "?") ? layout : [type]
        var (numbers, offset) = ([Double](), 0)
        while !types.isEmpty {
            let type = types[numbers.count % types.count]
            guard let size = Self.size(of: type), offset + size <= payload.count else { break }
            let raw = payload.integer(at: offset, size: size, bigEndian: true)
            switch Unicode.Scalar(type) {
            case "f": numbers.append(Double(Float(bitPattern: UInt32(raw))))
            case "d": numbers.append(Double(bitPattern: raw))
            case "b", "s", "l", "j":
                numbers.append(Double(Int64(bitPattern: raw << (64 - 8 * size)) >> (64 - 8 * size)))
            default: numbers.append(Double(raw))
            }
            offset += size
        }
        return numbers
    }

    private static func size(of type: UInt8) -> Int? {
        switch Unicode.Scalar(type) {
        case "b", "B": 1
        case "s", "S": 2
        case "l", "L", "f": 4
        case "j", "J", "d": 8
        default: nil
        }
    }
}

/// The items of one sensor in one packet: the samples, and metadata such as their scale and layout.
struct GPMFStream {
    let items: [GPMFItem]

    subscript(key: StaticString) -> GPMFItem? { items.first { $0.key == key } }

    func number(_ key: StaticString) -> Double? { self[key]?.numbers().first.flatMap { $0.isFinite ? $0 : nil } }

    /// Returns the samples under `key`, scaled to their units. Each sample has `width` numbers. A number that is
    /// infinite or implausibly large is replaced by NaN.
    func samples(_ key: StaticString, width: Int) -> [[Double]] {
        let layout = self["TYPE"].map { Array($0.payload.trimmed.buffer) } ?? []
        let scales = self["SCAL"]?.numbers() ?? []
        let numbers = items.filter { $0.key == key }.flatMap { $0.numbers(layout: layout) }
        let stride = self[key]?.type == UInt8(ascii: "?") ? max(layout.count, width) : width
        return (0..<numbers.count / stride).map { sample in
            (0..<width).map { index in
                let value =
                    numbers[sample * stride + index] / (scales.isEmpty ? 1 : scales[min(index, scales.count - 1)])
                return abs(value) < 1e9 ? value : .nan
            }
        }
    }
}
