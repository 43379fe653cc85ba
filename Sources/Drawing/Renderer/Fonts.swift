import CGraphics
import Foundation
import Planning
import Settings
import Support

package enum Fonts {
    /// Returns an installed font that has the character, preferring Inter. Returns nil if no font has the character.
    package static func file(covering scalar: Unicode.Scalar, isBold: Bool = false) -> (path: String, index: Int)? {
        var index: Int32 = 0
        guard let path = fontCovering(scalar.value, isBold, &index) else { return nil }
        defer { free(path) }
        return (String(cString: path), Int(index))
    }

    /// Returns a warning for each label that contains a character that no installed font has.
    package static func notes(for scene: Scene) -> [Note] {
        guard scene.settings.hud.isShown, scene.settings.hud.labels else { return [] }
        return scene.drivers.filter(\.settings.isShown).compactMap { driver in
            let letters = FlatText.shortened(driver.label, toEms: 14).unicodeScalars
                .filter { !$0.isASCII && !$0.properties.isDefaultIgnorableCodePoint }
            return letters.first { file(covering: $0) == nil }.map {
                .warning(
                    "no installed font has \(String($0).quoted) for the label of \(driver.name.quoted); install one "
                        + "(on Debian, fonts-noto-core, fonts-noto-cjk or fonts-noto-color-emoji)")
            }
        }
    }
}
