#include <SDL.h>
#include <dlfcn.h>

#include "CWindow.h"

namespace {

constexpr int bytesInPair = 2 * sizeof(int16_t);

void ignoreError(const char *, int, const char *, int, const char *, ...) {}

/// On a machine with no sound card, ALSA would print a dozen lines. The library stays loaded, to keep the setting.
void quietenALSA() {
    void *library = dlopen("libasound.so.2", RTLD_LAZY | RTLD_NODELETE);
    if (!library) return;
    using Setter = int (*)(decltype(&ignoreError));
    if (const auto set = reinterpret_cast<Setter>(dlsym(library, "snd_lib_error_set_handler"))) set(ignoreError);
    dlclose(library);
}

}  // namespace

uint32_t cw_open_sound(int rate) {
    SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_OVERRIDE);
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_APP_NAME, "Curbside");
    quietenALSA();
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return 0;
    SDL_AudioSpec wanted{};
    wanted.freq = rate;
    wanted.format = AUDIO_S16SYS;
    wanted.channels = 2;
    wanted.samples = 1024;
    const SDL_AudioDeviceID device = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    if (device) {
        SDL_PauseAudioDevice(device, 0);
    } else {
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }
    return device;
}

void cw_close_sound(uint32_t device) {
    SDL_CloseAudioDevice(device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

void cw_queue_sound(uint32_t device, const int16_t *samples, int pairs) {
    SDL_QueueAudio(device, samples, pairs * bytesInPair);
}

int cw_queued_sound(uint32_t device) { return SDL_GetQueuedAudioSize(device) / bytesInPair; }
void cw_clear_sound(uint32_t device) { SDL_ClearQueuedAudio(device); }
