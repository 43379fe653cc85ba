// Assimp can crash, hang or exhaust memory on a damaged file, so it runs in a child process that sends back arrays. The
// child is a new run of this same program, because a plain fork would inherit any lock that another thread held.
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <memory>

#include "FlatScene.h"

namespace {

constexpr unsigned secondsAllowed = 120;
constexpr rlim_t bytesAllowed = rlim_t(6) << 30;
/// When the program is started with this name as `argv[0]`, it runs as the child process that reads a model. Its
/// standard input is then a socket to the parent process.
constexpr char readerName[] = "curbside-model-reader";

struct OwnedScene : ImportedScene {
    FlatScene flat;
};

ssize_t sendTo(int socket, void *data, size_t count) { return send(socket, data, count, MSG_NOSIGNAL); }

/// One end of the socket. It sends values when `call` is `sendTo`, and receives them when `call` is `read`.
struct Transfer {
    ssize_t (*call)(int, void *, size_t);
    int socket;

    bool bytes(void *data, size_t count) const {
        for (size_t done = 0; done < count;) {
            const ssize_t step = call(socket, static_cast<char *>(data) + done, count - done);
            if (step == 0 || (step < 0 && errno != EINTR)) return false;
            if (step > 0) done += step;
        }
        return true;
    }

    template <typename Array>
    bool operator()(Array &array) const {
        size_t count = array.size();
        if (!bytes(&count, sizeof count)) return false;
        array.resize(count);
        return bytes(array.data(), count * sizeof array[0]);
    }

    bool scene(FlatScene &flat) const { return bytes(&flat.summary, sizeof flat.summary) && flat.eachArray(*this); }
};

/// The arguments of `importScene`.
struct Request {
    std::string path;
    std::vector<uint8_t> standIn;
    size_t triangleLimit = 0;

    bool cross(Transfer over) {
        return over(path) && over(standIn) && over.bytes(&triangleLimit, sizeof triangleLimit);
    }

    FlatScene run() const {
        return flatten(path.c_str(), standIn.empty() ? nullptr : standIn.data(), standIn.size(), triangleLimit);
    }
};

/// Limits this process's time and memory. It also makes the process exit silently on a crash, and when its parent ends.
void confine() {
    for (int number = 1; number < SIGRTMIN; number++) signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(secondsAllowed);
    for (int output : {STDOUT_FILENO, STDERR_FILENO}) dup2(open("/dev/null", O_WRONLY), output);

    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t memory = pages * sysconf(_SC_PAGESIZE) + bytesAllowed;
    const rlimit noCore{0, 0}, addressSpace{memory, memory};
    setrlimit(RLIMIT_CORE, &noCore);
    if (pages > 0) setrlimit(RLIMIT_AS, &addressSpace);
}

/// Runs before `main` in any program that links this library. The C library passes it the program's arguments.
__attribute__((constructor)) void serveIfReader(int count, char **arguments) {
    if (count != 1 || strcmp(arguments[0], readerName) != 0) return;
    try {
        confine();
        Request request;
        if (!request.cross({read, STDIN_FILENO})) _exit(1);
        FlatScene flat = request.run();
        Transfer{sendTo, STDIN_FILENO}.scene(flat);
    } catch (...) {
        _exit(1);
    }
    _exit(0);
}

/// Whether starting the program again would run `serveIfReader`. That works only if /proc is mounted, and if this code
/// is linked into the executable rather than into a plug-in.
bool canStartReader() {
    Dl_info program, here;
    return getauxval(AT_BASE) != 0 && access("/proc/self/exe", X_OK) == 0 &&
           dladdr(reinterpret_cast<void *>(getauxval(AT_ENTRY)), &program) && dladdr(readerName, &here) &&
           program.dli_fbase == here.dli_fbase;
}

bool runInChild(Request &request, FlatScene &flat) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    char *const arguments[] = {const_cast<char *>(readerName), nullptr};
    pid_t child;
    const bool hasStarted = posix_spawn(&child, "/proc/self/exe", &actions, nullptr, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    const bool isWhole = hasStarted && request.cross({sendTo, ends[0]}) && Transfer{read, ends[0]}.scene(flat);
    close(ends[0]);
    while (hasStarted && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
    return isWhole;
}

}  // namespace

const ImportedScene *importScene(const char *path, const uint8_t *bytes, size_t count, size_t triangleLimit,
                                 bool isTrusted) {
    auto scene = std::make_unique<OwnedScene>();
    FlatScene &flat = scene->flat;
    Request request{path, {bytes, bytes + count}, triangleLimit};
    if (isTrusted || !canStartReader()) {
        flat = request.run();
    } else if (!runInChild(request, flat)) {
        flat = FlatScene();
        flat.summary.status = ImportCrashed;
    }
    static_cast<ImportedScene &>(*scene) = {
        flat.summary,          flat.vertices.data(), flat.indices.data(), flat.nodes.data(),  flat.pieces.data(),
        flat.materials.data(), flat.bytes.data(),    flat.nodes.size(),   flat.pieces.size(), flat.materials.size()};
    return scene.release();
}

void importFree(const ImportedScene *scene) { delete static_cast<const OwnedScene *>(scene); }
