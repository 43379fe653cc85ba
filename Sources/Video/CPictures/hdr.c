// The HLG and PQ transfer functions, as BT.2100 defines them. In this file, "light" is a linear value in which 1 is
// reference white (203 cd/m², from BT.2408).
#include <math.h>
#include <pthread.h>

#include "color.h"

enum { STEPS = 4095 };
static const double reference_nits = 203;

// A table named `..._of_root` is indexed by the square root of the linear light. That gives finer steps in dark tones,
// where the eye is most sensitive.
static float light_of_signal[2][STEPS + 1], signal_of_root[2][STEPS + 1], srgb_of_root[STEPS + 1], light_of_srgb[256];
static pthread_once_t tables_once = PTHREAD_ONCE_INIT;

static const double hlg_a = 0.17883277, hlg_b = 0.28466892, hlg_c = 0.55991073, hlg_gamma = 1.2, hlg_peak = 1000;
static const double pq_m1 = 0.1593017578125, pq_m2 = 78.84375, pq_c1 = 0.8359375, pq_c2 = 18.8515625, pq_c3 = 18.6875;

// HLG's system gamma is applied to each channel rather than to luminance. That is exact for greys, and needs only a
// lookup table.
static double hlg_nits(double signal) {
    double scene = signal <= 0.5 ? signal * signal / 3 : (exp((signal - hlg_c) / hlg_a) + hlg_b) / 12;
    return hlg_peak * pow(scene, hlg_gamma);
}

static double hlg_signal(double nits) {
    double scene = pow(nits / hlg_peak, 1 / hlg_gamma);
    return scene <= 1.0 / 12 ? sqrt(3 * scene) : hlg_a * log(12 * scene - hlg_b) + hlg_c;
}

static double pq_nits(double signal) {
    double root = pow(signal, 1 / pq_m2);
    return 10000 * pow(fmax(root - pq_c1, 0) / (pq_c2 - pq_c3 * root), 1 / pq_m1);
}

static double pq_signal(double nits) {
    double power = pow(nits / 10000, pq_m1);
    return pow((pq_c1 + pq_c2 * power) / (1 + pq_c3 * power), pq_m2);
}

static void fill_tables(void) {
    for (int step = 0; step <= STEPS; step++) {
        double share = (double)step / STEPS, light = share * share;
        light_of_signal[0][step] = hlg_nits(share) / reference_nits;
        light_of_signal[1][step] = pq_nits(share) / reference_nits;
        signal_of_root[0][step] = hlg_signal(light * reference_nits);
        signal_of_root[1][step] = pq_signal(light * reference_nits);
        srgb_of_root[step] = light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
    }
    for (int value = 0; value < 256; value++) {
        double share = value / 255.0;
        light_of_srgb[value] = share <= 0.04045 ? share / 12.92 : pow((share + 0.055) / 1.055, 2.4);
    }
}

static inline float look_up(const float *table, float share) { return table[(int)(clamp(share, 1) * STEPS + 0.5f)]; }
static inline float look_up_root(const float *table, float light) { return look_up(table, sqrtf(clamp(light, 1))); }

void hdr_tone_map(PixTransfer transfer, float *red, float *green, float *blue, int count) {
    pthread_once(&tables_once, fill_tables);
    const float *light = light_of_signal[transfer == PIX_PQ], knee = 0.6f;
    for (int x = 0; x < count; x++) {
        float wide_r = look_up(light, red[x]), wide_g = look_up(light, green[x]), wide_b = look_up(light, blue[x]);
        float r = 1.6605f * wide_r - 0.5876f * wide_g - 0.0728f * wide_b;
        float g = -0.1246f * wide_r + 1.1329f * wide_g - 0.0083f * wide_b;
        float b = -0.0182f * wide_r - 0.1006f * wide_g + 1.1187f * wide_b;
        // Light below the knee is unchanged. Above the knee, the brightest channel is compressed, and the other
        // channels get the same gain so that the hue is kept.
        float peak = r > g ? r : g, gain = 1;
        peak = peak > b ? peak : b;
        if (peak > knee) gain = (knee + (1 - knee) * (peak - knee) / (peak + 1 - 2 * knee)) / peak;
        red[x] = look_up_root(srgb_of_root, r * gain);
        green[x] = look_up_root(srgb_of_root, g * gain);
        blue[x] = look_up_root(srgb_of_root, b * gain);
    }
}

void hdr_from_srgb(PixTransfer transfer, const uint8_t *pixel, float *rgb) {
    pthread_once(&tables_once, fill_tables);
    float alpha = pixel[3] / 255.0f, light[3];
    for (int channel = 0; channel < 3; channel++) {
        light[channel] = light_of_srgb[(int)(clamp(pixel[channel] / alpha, 255) + 0.5f)];
    }
    const float *signal = signal_of_root[transfer == PIX_PQ];
    rgb[0] = alpha * look_up_root(signal, 0.6274f * light[0] + 0.3293f * light[1] + 0.0433f * light[2]);
    rgb[1] = alpha * look_up_root(signal, 0.0691f * light[0] + 0.9195f * light[1] + 0.0114f * light[2]);
    rgb[2] = alpha * look_up_root(signal, 0.0164f * light[0] + 0.0880f * light[1] + 0.8956f * light[2]);
}
