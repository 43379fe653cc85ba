// A C interface to toml++. A document is reported as a flat series of nodes, each with its position in the text.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum __attribute__((enum_extensibility(closed))) {
    TomlKindTable,
    TomlKindInlineTable,
    TomlKindList,
    TomlKindFlag,
    TomlKindNumber,
    TomlKindText,
    /// A date, a time or both. The node's `text` is the value in RFC 3339 format.
    TomlKindMoment,
    /// The document is not valid; `text` says why.
    TomlKindError,
} TomlKind;

/// A position in the document. Lines and columns count from 1, and columns count Unicode code points.
typedef struct {
    size_t line, column;
} TomlPosition;

typedef struct {
    TomlKind kind;
    /// The number of direct children. They are visited after this node, in depth-first order.
    size_t children;
    const char *key;
    size_t keyLength;
    const char *text;
    size_t textLength;
    double number;
    /// The value's position in the document. `end` is just past its last character.
    TomlPosition begin, end;
} TomlNode;

typedef void (*TomlVisitor)(void *context, TomlNode node);

/// Calls `visit` for the root table and every node under it, parents first. For an invalid document, `visit` is called
/// once, with an error node. A node's strings are valid only during the call to `visit`.
void tomlParse(const char *text, size_t length, TomlVisitor visit, void *context);

#ifdef __cplusplus
}
#endif
