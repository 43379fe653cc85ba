#include "CToml.h"

// The parser's assertions are disabled, because some malformed documents would trigger one before the parser could
// report an ordinary error.
#undef NDEBUG
#define TOML_ASSERT(expression) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <sstream>

namespace {

void report(std::string_view key, const toml::node &node, TomlVisitor visit, void *context) {
    TomlNode out = {};
    std::string text;
    if (auto table = node.as_table()) {
        out.kind = table->is_inline() ? TomlKindInlineTable : TomlKindTable;
        out.children = table->size();
    } else if (auto list = node.as_array()) {
        out.kind = TomlKindList;
        out.children = list->size();
    } else if (auto flag = node.as_boolean()) {
        out.kind = TomlKindFlag;
        out.number = flag->get();
    } else if (node.is_number()) {
        out.kind = TomlKindNumber;
        out.number = node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.as_floating_point()->get();
    } else if (auto string = node.as_string()) {
        out.kind = TomlKindText;
        text = string->get();
    } else {
        std::ostringstream stream;
        if (auto moment = node.as_date_time()) stream << moment->get();
        if (auto date = node.as_date()) stream << date->get();
        if (auto time = node.as_time()) stream << time->get();
        out.kind = TomlKindMoment;
        text = stream.str();
    }
    out.key = key.data();
    out.keyLength = key.size();
    out.text = text.data();
    out.textLength = text.size();
    out.begin = {node.source().begin.line, node.source().begin.column};
    out.end = {node.source().end.line, node.source().end.column};
    visit(context, out);

    if (auto table = node.as_table())
        for (auto &&[name, child] : *table) report(name.str(), child, visit, context);
    if (auto list = node.as_array())
        for (auto &child : *list) report("", child, visit, context);
}

}  // namespace

void tomlParse(const char *text, size_t length, TomlVisitor visit, void *context) {
    try {
        report("", toml::parse(std::string_view(text, length)), visit, context);
    } catch (const toml::parse_error &error) {
        TomlNode out = {};
        out.kind = TomlKindError;
        out.text = error.description().data();
        out.textLength = error.description().size();
        out.begin = out.end = {error.source().begin.line, error.source().begin.column};
        visit(context, out);
    }
}
