// Datagrams from a list in memory.
#pragma once

#include <string>
#include <vector>

#include "tool/difi/datagrams.hpp"

namespace clsignal::test {

inline tool::difi::Bytes bytes_in(std::string_view text) { return std::as_bytes(std::span(text)); }

class ListedDatagrams final : public tool::difi::Datagrams {
public:
    explicit ListedDatagrams(std::vector<std::string> list, Medium kind = Medium::file) : list_(std::move(list)) {
        name = "the list";
        medium = kind;
    }

    // Each datagram gets memory of its own, so that AddressSanitizer sees a read beyond it, or after the next call.
    Status next(tool::difi::Datagram& datagram) override {
        if (taken_ == list_.size()) {
            return Status::ended;
        }
        const tool::difi::Bytes bytes = bytes_in(list_[taken_++]);
        current_ = std::vector(bytes.begin(), bytes.end());
        datagram = {current_, 4991};
        return Status::ready;
    }

private:
    std::vector<std::string> list_;
    std::size_t taken_ = 0;
    std::vector<std::byte> current_;
};

}  // namespace clsignal::test
