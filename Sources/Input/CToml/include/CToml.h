// toml++ behind a C interface: a document is reported as a flat series of nodes, each with its place in the text.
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
    /// A date, a time or both; `text` holds it as RFC 3339 spells it.
    TomlKindMoment,
    /// The document is not valid; `text` says why.
    TomlKindError,
} TomlKind;

/// From 1. Columns count code points.
typedef struct {
    size_t line, column;
} TomlPosition;

typedef struct {
    TomlKind kind;
    /// How many nodes follow as this one's direct children, each with its own after it.
    size_t children;
    const char *key;
    size_t keyLength;
    const char *text;
    size_t textLength;
    double number;
    /// `end` is just past the value.
    TomlPosition begin, end;
} TomlNode;

typedef void (*TomlVisitor)(void *context, TomlNode node);

/// Visits the root table and all under it, parents first; or one error. A node's strings last only for its visit.
void tomlParse(const char *text, size_t length, TomlVisitor visit, void *context);

#ifdef __cplusplus
}
#endif
