#include <cstdio>
#include <opencv2/core.hpp>

#include "CVision.h"

namespace {

void collect(const cv::FileNode &node, std::vector<double> &numbers) {
    if (node.isInt() || node.isReal()) numbers.push_back(node.real());
    if (node.isMap()) collect(node["data"], numbers);
    if (node.isSeq()) {
        for (const cv::FileNode &element : node) collect(element, numbers);
    }
}

}  // namespace

int storage_read_numbers(const char *text, const char *key, double *numbers, int capacity) {
    try {
        const cv::FileStorage storage(text, cv::FileStorage::READ | cv::FileStorage::MEMORY);
        std::vector<double> found;
        collect(storage[key], found);
        std::copy_n(found.begin(), std::min(int(found.size()), capacity), numbers);
        return int(found.size());
    } catch (const std::exception &) {
        return -1;
    }
}

void storage_read_string(const char *text, const char *key, char *string, int capacity) {
    string[0] = 0;
    try {
        const cv::FileStorage storage(text, cv::FileStorage::READ | cv::FileStorage::MEMORY);
        if (storage[key].isString()) std::snprintf(string, size_t(capacity), "%s", storage[key].string().c_str());
    } catch (const std::exception &) {
        // Leave the string empty. Parse errors are reported by `storage_read_numbers`.
    }
}
