// Assimp can crash, spin or exhaust memory on a damaged file. So it runs in a child process, which sends back arrays.
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <memory>

#include "FlatScene.h"

namespace {

constexpr unsigned secondsAllowed = 120;
constexpr int forksAllowed = 100;
constexpr useconds_t microsecondsForLock = 100000;
constexpr rlim_t bytesAllowed = rlim_t(6) << 30;

struct OwnedScene : ImportedScene {
    FlatScene flat;
};

/// Repeats `read` or `write` until all is done.
template <typename Call> bool transfer(Call call, int descriptor, void *data, size_t count) {
    for (size_t done = 0; done < count;) {
        const ssize_t step = call(descriptor, static_cast<char *>(data) + done, count - done);
        if (step == 0 || (step < 0 && errno != EINTR)) return false;
        if (step > 0) done += step;
    }
    return true;
}

/// Sends the scene when `call` is `write`, and fills it when `call` is `read`.
template <typename Call> bool exchange(Call call, int descriptor, FlatScene &flat) {
    return transfer(call, descriptor, &flat.summary, sizeof flat.summary) && flat.eachArray([&](auto &array) {
        size_t count = array.size();
        if (!transfer(call, descriptor, &count, sizeof count)) return false;
        array.resize(count);
        return transfer(call, descriptor, array.data(), count * sizeof array[0]);
    });
}

/// Makes this process die quietly on a fault, and soon when it runs away or its parent ends.
void confine() {
    for (int number = 1; number < SIGRTMIN; number++) signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // Another thread may have held the C library's lock on its exit handlers at the fork, as one does while a graphics
    // driver loads. No thread here would ever release it, and Assimp's static objects need it. So it is tried now.
    ualarm(microsecondsForLock, 0);
    std::atexit([] {});
    alarm(secondsAllowed);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);

    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t memory = pages * sysconf(_SC_PAGESIZE) + bytesAllowed;
    const rlimit noCore{0, 0}, addressSpace{memory, memory};
    setrlimit(RLIMIT_CORE, &noCore);
    if (pages > 0) setrlimit(RLIMIT_AS, &addressSpace);
}

enum class Outcome { whole, crashed, neverStarted };

Outcome flattenInChild(const char *path, const uint8_t *bytes, size_t count, size_t triangleLimit, FlatScene &flat) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return Outcome::crashed;
    char greeting = 0;
    const pid_t child = fork();
    if (child == 0) {
        try {
            confine();
            transfer(write, ends[1], &greeting, 1);
            flat = flatten(path, bytes, count, triangleLimit);
            exchange(write, ends[1], flat);
        } catch (...) {
            _exit(1);
        }
        _exit(0);
    }
    close(ends[1]);
    const bool hasStarted = child > 0 && transfer(read, ends[0], &greeting, 1);
    const bool isWhole = hasStarted && exchange(read, ends[0], flat);
    close(ends[0]);
    while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
    return isWhole ? Outcome::whole : hasStarted ? Outcome::crashed : Outcome::neverStarted;
}

}  // namespace

const ImportedScene *importScene(const char *path, const uint8_t *bytes, size_t count, size_t triangleLimit) {
    auto scene = std::make_unique<OwnedScene>();
    FlatScene &flat = scene->flat;
    Outcome outcome = Outcome::neverStarted;
    for (int forks = 0; forks < forksAllowed && outcome == Outcome::neverStarted; forks++) {
        outcome = flattenInChild(path, bytes, count, triangleLimit, flat);
    }
    if (outcome != Outcome::whole) {
        flat = FlatScene();
        flat.summary.status = ImportCrashed;
    }
    static_cast<ImportedScene &>(*scene) = {flat.summary,      flat.vertices.data(), flat.indices.data(),
                                            flat.nodes.data(), flat.pieces.data(),   flat.materials.data(),
                                            flat.bytes.data(), flat.nodes.size(),    flat.pieces.size(),
                                            flat.materials.size()};
    return scene.release();
}

void importFree(const ImportedScene *scene) { delete static_cast<const OwnedScene *>(scene); }
