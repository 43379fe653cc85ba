#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "CReadOSM.h"

static int emit(FILE *out, OSMRecord record, const long long *nodes, const readosm_tag *tags, int tagCount) {
    for (int tag = 0; tag < tagCount; tag++)
        if (tags[tag].key && tags[tag].value) record.tagBytes += strlen(tags[tag].key) + strlen(tags[tag].value) + 2;
    fwrite(&record, sizeof record, 1, out);
    if (nodes) fwrite(nodes, sizeof *nodes, record.nodeCount, out);
    for (int tag = 0; tag < tagCount; tag++)
        if (tags[tag].key && tags[tag].value) fprintf(out, "%s%c%s%c", tags[tag].key, 0, tags[tag].value, 0);
    return ferror(out) ? READOSM_ABORT : READOSM_OK;
}

static int emitNode(const void *out, const readosm_node *node) {
    const OSMRecord record = {.id = node->id, .latitude = node->latitude, .longitude = node->longitude};
    return emit((FILE *)out, record, NULL, node->tags, node->tag_count);
}

static int emitWay(const void *out, const readosm_way *way) {
    const OSMRecord record = {.isWay = true, .nodeCount = way->node_ref_count};
    return emit((FILE *)out, record, way->node_refs, way->tags, way->tag_count);
}

FILE *osmStartReading(const char *path, pid_t *child) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return NULL;
    if ((*child = fork()) == 0) {
        signal(SIGSEGV, _exit);
        signal(SIGABRT, _exit);
        close(ends[0]);
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        FILE *out = fdopen(ends[1], "w");
        const void *handle;
        int status = readosm_open(path, &handle);
        if (status == READOSM_OK) status = readosm_parse(handle, out, emitNode, emitWay, NULL);
        emit(out, (OSMRecord){.isLast = true, .status = status}, NULL, NULL, 0);
        fflush(out);
        _exit(0);
    }
    close(ends[1]);
    if (*child < 0) {
        close(ends[0]);
        return NULL;
    }
    return fdopen(ends[0], "r");
}
