import Foundation
import Settings
import Support

// Shell completion scripts, generated from the same tables of commands and settings as the help.
extension Help {
    private static var settingKeys: [String] { Setting.all.filter { $0.key.driverName == nil }.map { "\($0.key)=" } }

    static var bashCompletion: [String] {
        let cases = Command.all.map { command in
            "        \(command.name)) flags='\((command.flags + [.help]).map(\.name).joined(separator: " "))' ;;"
        }
        return [
            "# shellcheck shell=bash", "_curbside() {", "    local word=${COMP_WORDS[COMP_CWORD]} flags= choices=",
            "    case ${COMP_WORDS[1]} in",
        ] + cases + [
            "    esac", "    if ((COMP_CWORD == 1)); then",
            "        choices='\(Command.all.map(\.name).joined(separator: " "))'",
            "    elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --set ]]; then",
            "        choices='\(settingKeys.joined(separator: " "))'", "        compopt -o nospace 2>/dev/null",
            "    elif [[ $word == -* ]]; then", "        choices=$flags", "    fi",
            "    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")", "}",
            "complete -o default -F _curbside curbside",
        ]
    }

    static var zshCompletion: [String] {
        func specification(_ flag: Flag) -> String {
            let help = flag.help.filter { !"[]".contains($0) }
            let action = flag == .set ? "compadd -S \"\" " + settingKeys.joined(separator: " ") : "_files"
            let value = flag.value == nil ? "" : ":value:\(action)"
            return "\(flag.isRepeatable ? "*" : "")\(flag.name)[\(help)]\(value)".shellWord
        }
        let commands = Command.all.map { "\($0.name):\($0.summary)".shellWord }.joined(separator: " ")
        let cases = Command.all.map { command in
            let flags = (command.flags + [.help]).map(specification).joined(separator: " ")
            return "    \(command.name)) _arguments \(flags) '*:file:_files' ;;"
        }
        return [
            "#compdef curbside", "if ((CURRENT == 2)); then", "    local -a names=(\(commands))",
            "    _describe command names", "    return", "fi", "shift words", "((CURRENT--))", "case $words[1] in",
        ] + cases + ["esac"]
    }

    static var fishCompletion: [String] {
        Command.all.flatMap { command in
            let flags = (command.flags + [.help]).map { flag in
                let value =
                    flag == .set ? " -xa '\(settingKeys.joined(separator: " "))'" : flag.value == nil ? "" : " -r"
                return "complete -c curbside -n '__fish_seen_subcommand_from \(command.name)' "
                    + "-l \(flag.name.dropFirst(2))\(flag.short.map { " -s \($0.dropFirst())" } ?? "")\(value) "
                    + "-d \(flag.help.shellWord)"
            }
            return ["complete -c curbside -n __fish_use_subcommand -fa \(command.name) -d \(command.summary.shellWord)"]
                + flags
        }
    }
}
