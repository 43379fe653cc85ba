/// The words that phones and spreadsheets write in dates, such as the names of months, weekdays and time zones.
enum CalendarWords {
    /// Returns the number of the month that `word` names. The word is a lower-case name or abbreviation in English,
    /// German, French, Spanish, Italian, Dutch or Portuguese.
    static func month(named word: String) -> Int? { months[String(word.prefix(4))] ?? months[String(word.prefix(3))] }

    static func isWeekday(_ word: String) -> Bool {
        ["mon", "tue", "wed", "thu", "fri", "sat", "sun"].contains(word.prefix(3))
    }

    /// The Chinese, Japanese and Korean words for a.m. and p.m., which precede a 12-hour time. The value is true for
    /// p.m.
    static let halvesOfDay = ["上午": false, "下午": true, "午前": false, "午後": true, "오전": false, "오후": true]

    /// The offset of each time zone abbreviation, in hours east of UTC.
    static let zones: [String: Double] = [
        "UTC": 0, "UT": 0, "GMT": 0, "WET": 0, "WEZ": 0, "WEST": 1, "WESZ": 1, "BST": 1, "WAT": 1, "CET": 1, "MEZ": 1,
        "MET": 1, "HNEC": 1, "SEC": 1, "CEST": 2, "MESZ": 2, "MEST": 2, "HAEC": 2, "SELC": 2, "EET": 2, "OEZ": 2,
        "SAST": 2, "CAT": 2, "EEST": 3, "OESZ": 3, "MSK": 3, "TRT": 3, "EAT": 3, "IDT": 3, "PKT": 5, "IST": 5.5,
        "ICT": 7, "WIB": 7, "HKT": 8, "SGT": 8, "MYT": 8, "PHT": 8, "AWST": 8, "JST": 9, "KST": 9, "ACST": 9.5,
        "AEST": 10, "ACDT": 10.5, "AEDT": 11, "NZST": 12, "NZDT": 13, "BRST": -2, "NDT": -2.5, "BRT": -3, "ART": -3,
        "ADT": -3, "NST": -3.5, "AST": -4, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7,
        "PST": -8, "AKDT": -8, "AKST": -9, "HST": -10,
    ]

    /// The abbreviations that are ambiguous, because several time zones use them.
    static let sharedZones: Set = ["IST", "CST", "AST"]

    private static let months: [String: Int] = {
        let names = [
            "jan ene gen jän", "feb fév fev", "mar mär mrz mrt maa", "apr avr abr", "may mai mag mei", "jun juin giu",
            "jul juil lug", "aug aoû aou ago", "sep set", "oct okt ott out", "nov", "dec dez déc dic",
        ]
        return Dictionary(
            uniqueKeysWithValues: names.enumerated().flatMap { index, names in
                names.split(separator: " ").map { (String($0), index + 1) }
            })
    }()
}
