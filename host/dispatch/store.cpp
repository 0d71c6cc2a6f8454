#include "dispatch/store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "clsignal/error.hpp"
#include "common/storage.hpp"

namespace clsignal::dispatch {
namespace {

constexpr std::size_t longest_file = 1 << 20;
constexpr double out_of_reach = std::numeric_limits<double>::infinity();

std::string short_hash(std::string_view text) { return stable_hash(text).substr(0, 8); }

// Such as "nvidia-h100-1f2e3d4c". The hash distinguishes devices whose readable names are equal.
std::string folder_name_of(const Identity& device) {
    std::string name;
    for (const char letter : std::string_view(device.name).substr(0, 48)) {
        if (letter >= 'A' && letter <= 'Z') {
            name += static_cast<char>(letter - 'A' + 'a');
        } else if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
            name += letter;
        } else if (!name.empty() && name.back() != '-') {
            name += '-';
        }
    }
    name += name.empty() || name.back() == '-' ? "" : "-";
    return name + short_hash(fmt::format("{}\n{}\n{}", device.platform, device.name, device.compute_units));
}

// The common start of the file names of all records with this key's operator and traits.
std::string prefix_of(const Key& key) {
    std::string traits;
    for (const auto& [name, value] : key.traits) {
        traits += fmt::format("{}={}\n", name, value);
    }
    return fmt::format("{}-{}", key.op, short_hash(traits));
}

// The name includes the format's version, so that no release overwrites the records of a later release.
std::string name_of(const Key& key, std::string_view extension) {
    std::string name = prefix_of(key);
    for (const auto& [size, value] : key.sizes) {
        name += fmt::format("-{}{}", size, value);
    }
    return fmt::format("{}.v{}.{}", name, record_format, extension);
}

// The sum over the sizes of |log(wanted / stored)| / log(reach). A record applies up to a distance of 1.
double distance(const Key& wanted, const Key& stored) {
    if (wanted.op != stored.op || wanted.traits != stored.traits || wanted.sizes.size() != stored.sizes.size()) {
        return out_of_reach;
    }
    double sum = 0;
    for (const auto& [name, size] : wanted.sizes) {
        const auto other = stored.sizes.find(name);
        if (other != stored.sizes.end() && other->second == size) {
            continue;
        }
        if (other == stored.sizes.end() || other->second == 0 || !wanted.reach.contains(name)) {
            return out_of_reach;
        }
        sum += std::abs(std::log(static_cast<double>(size) / static_cast<double>(other->second))) /
               std::log(wanted.reach.at(name));
    }
    return sum;
}

}  // namespace

Store::Store(const std::filesystem::path& root, const Device& device, std::span<const runtime::EmbeddedFile> profiles)
    : device_(Identity::of(device)),
      folder_name_(folder_name_of(device_)),
      folder_(root.empty() ? root : root / folder_name_),
      profiles_(profiles) {}

std::filesystem::path Store::in_folder(const std::string& name) const { return folder_.empty() ? "" : folder_ / name; }

Stored Store::read(std::string file, const std::optional<std::string>& text) const {
    if (!text) {
        return {.file = std::move(file), .fault = "it is not a readable file of at most 1 MiB"};
    }
    try {
        Record record = parse_record(*text);
        if (record.device != device_) {
            return {.file = std::move(file), .fault = "it is for another device, " + printable(record.device.name)};
        }
        return {std::move(file), std::move(record)};
    } catch (const Error& error) {
        return {.file = std::move(file), .fault = error.what()};
    }
}

std::vector<Stored> Store::starting_with(std::string_view prefix) const {
    std::vector<Stored> found;
    for (const std::filesystem::path& path : files_in(folder_)) {
        if (path.extension() == ".json" && path.filename().string().starts_with(prefix)) {
            found.push_back(read(path.string(), read_file(path, longest_file)));
        }
    }
    for (const runtime::EmbeddedFile& profile : profiles_) {
        if (profile.path.starts_with(fmt::format("{}/{}", folder_name_, prefix))) {
            found.push_back(read(fmt::format("the profile {}", profile.path), std::string(profile.text)));
        }
    }
    return found;
}

std::vector<Record> Store::near(const Key& key) const {
    std::vector<Record> found;
    for (Stored& stored : starting_with(prefix_of(key))) {
        if (stored.record && distance(key, stored.record->key) <= 1) {
            found.push_back(std::move(*stored.record));
        }
    }
    std::ranges::stable_sort(found, {}, [&](const Record& record) { return distance(key, record.key); });
    return found;
}

Stored Store::save(const Record& record) const {
    const std::filesystem::path path = in_folder(name_of(record.key, "json"));
    if (path.empty()) {
        return {.record = record, .fault = "neither HOME nor CLSIGNAL_TUNING_DIR names a folder for records"};
    }
    const std::error_code failure = replace_file(path, to_json(record));
    return {path.string(), record, failure ? fmt::format("cannot write {}: {}", path.string(), failure.message()) : ""};
}

Checkpoint Store::load_checkpoint(const Key& key) const {
    return parse_checkpoint(read_file(in_folder(name_of(key, "search")), longest_file).value_or(""));
}

void Store::save_checkpoint(const Key& key, const Checkpoint& checkpoint) const {
    if (!folder_.empty()) {
        // A failure is ignored: without a checkpoint, the search still works but cannot be resumed.
        std::ignore = replace_file(in_folder(name_of(key, "search")), to_json(checkpoint));
    }
}

void Store::remove_checkpoint(const Key& key) const {
    std::error_code ignored;
    std::filesystem::remove(in_folder(name_of(key, "search")), ignored);
}

TuningRecord summary_of(const Stored& stored, const Device& device) {
    TuningRecord summary{stored.file, stored.fault};
    if (const std::optional<Record>& record = stored.record) {
        summary.problem = printable(record->description);
        summary.choice = printable(to_text(record->choice.strategy, record->choice.parameters));
        summary.gain = record->gain;
        summary.verified = record->driver == printable(device.driver);
    }
    return summary;
}

}  // namespace clsignal::dispatch
