// This file keeps its own sound queue. For SDL's queue, SDL creates a thread with only 64 kB of stack. The thread-local
// data of Ceres's libraries would fill that stack, and the device would fail to open.
#include <SDL.h>
#include <dlfcn.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "CWindow.h"

namespace {

std::mutex guard;
std::deque<int16_t> queue;
SDL_AudioDeviceID device = 0;

/// Fills the device's buffer from the queue. It runs on SDL's thread.
void supply(void *, Uint8 *bytes, int length) {
    const auto samples = reinterpret_cast<int16_t *>(bytes);
    const size_t wanted = length / sizeof(int16_t);
    const std::lock_guard lock(guard);
    const auto end = queue.begin() + std::min(wanted, queue.size());
    std::fill(std::copy(queue.begin(), end, samples), samples + wanted, 0);
    queue.erase(queue.begin(), end);
}

void ignoreError(const char *, int, const char *, int, const char *, ...) {}

/// Turns off ALSA's error messages, which fill a dozen lines on a machine with no sound card. The library is kept
/// loaded, because unloading it would turn the messages on again.
void quietenALSA() {
    void *library = dlopen("libasound.so.2", RTLD_LAZY | RTLD_NODELETE);
    if (!library) return;
    using Setter = int (*)(decltype(&ignoreError));
    if (const auto set = reinterpret_cast<Setter>(dlsym(library, "snd_lib_error_set_handler"))) set(ignoreError);
    dlclose(library);
}

}  // namespace

bool cw_open_sound(int rate) {
    SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_OVERRIDE);
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_APP_NAME, "Curbside");
    quietenALSA();
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return false;
    SDL_AudioSpec wanted{};
    wanted.freq = rate;
    wanted.format = AUDIO_S16SYS;
    wanted.channels = 2;
    wanted.samples = 1024;
    wanted.callback = supply;
    device = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    if (device) {
        SDL_PauseAudioDevice(device, 0);
    } else {
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }
    return device != 0;
}

void cw_close_sound(void) {
    SDL_CloseAudioDevice(device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    cw_clear_sound();
}

void cw_queue_sound(const int16_t *samples, int pairs) {
    const std::lock_guard lock(guard);
    queue.insert(queue.end(), samples, samples + 2 * pairs);
}

int cw_queued_sound(void) {
    const std::lock_guard lock(guard);
    return queue.size() / 2;
}

void cw_clear_sound(void) {
    const std::lock_guard lock(guard);
    queue.clear();
}
