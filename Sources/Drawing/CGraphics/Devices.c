#include <string.h>

#include "CGraphics.h"

int hardwareDevices(EGLDeviceEXT *devices, int capacity) {
    PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLint count = 0;
    if (!list || !describe || !list(capacity, devices, &count)) return 0;
    int kept = 0;
    for (int index = 0; index < count; index++) {
        const char *extensions = describe(devices[index], EGL_EXTENSIONS);
        if (extensions && !strstr(extensions, "EGL_MESA_device_software")) devices[kept++] = devices[index];
    }
    return kept;
}
