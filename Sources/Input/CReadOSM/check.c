#include <expat.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "CReadOSM.h"

// Expat 2.9 deprecates XML_GetCurrentLineNumber, but older versions lack its replacement.
#pragma clang diagnostic ignored "-Wdeprecated-declarations"

static bool has(const XML_Char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(*attributes, name) == 0) return true;
    return false;
}

static void checkElement(void *parser, const XML_Char *name, const XML_Char **attributes) {
    bool isWhole = true;
    if (strcmp(name, "tag") == 0) isWhole = has(attributes, "k") && has(attributes, "v");
    if (strcmp(name, "member") == 0) isWhole = has(attributes, "role");
    if (!isWhole) XML_StopParser(parser, XML_FALSE);
}

long osmFirstFaultyLine(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file) return 0;
    long line = 0;
    XML_Parser parser = XML_ParserCreate(NULL);
    if (parser) {
        XML_UseParserAsHandlerArg(parser);
        XML_SetStartElementHandler(parser, checkElement);
        char buffer[1 << 16];
        size_t count;
        do {
            count = fread(buffer, 1, sizeof buffer, file);
            if (XML_Parse(parser, buffer, (int)count, count == 0) != XML_STATUS_OK)
                line = (long)XML_GetCurrentLineNumber(parser);
        } while (count > 0 && line == 0);
        XML_ParserFree(parser);
    }
    fclose(file);
    return line;
}
