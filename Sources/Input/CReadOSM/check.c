#include <errno.h>
#include <expat.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "CReadOSM.h"

// Expat 2.9 deprecates XML_GetCurrentLineNumber for a form that older versions lack.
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

// ReadOSM decodes only the kinds of element that have a callback.
static int passNode(const void *unused, const readosm_node *node) { return (void)unused, (void)node, READOSM_OK; }
static int passWay(const void *unused, const readosm_way *way) { return (void)unused, (void)way, READOSM_OK; }

bool osmCrashesReader(const char *path) {
    // A file starts with the length of a short header. The block after that is uncompressed if its first field is 1.
    unsigned char start[260] = {0};
    FILE *file = fopen(path, "rbe");
    if (!file) return false;
    const bool isUncompressed = fread(start, 1, sizeof start, file) > 4 && start[4 + start[3]] == (1 << 3 | 2);
    fclose(file);
    const pid_t child = isUncompressed ? fork() : -1;
    if (child == 0) {
        signal(SIGSEGV, _exit);
        signal(SIGABRT, _exit);
        close(STDERR_FILENO);
        const void *handle;
        if (readosm_open(path, &handle) == READOSM_OK) readosm_parse(handle, NULL, passNode, passWay, NULL);
        _exit(0);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status != 0;
}
