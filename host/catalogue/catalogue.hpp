// The one table of operators. The self-test, the tuner and the benchmark learn of an operator from its entry.
//
// The library exports entries() for clsignal-bench alone. This header is not installed.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "clsignal/choice.hpp"
#include "clsignal/context.hpp"
#include "dispatch/task.hpp"

namespace clsignal::catalogue {

/// The KEY=VALUE pairs of a problem, such as "taps=257,type=cu8". Each method throws on a value that it cannot read.
class CLSIGNAL_API Settings {
public:
    Settings() = default;
    Settings(const Settings&) = delete;
    Settings(Settings&&) = delete;
    Settings& operator=(const Settings&) = delete;
    Settings& operator=(Settings&&) = delete;
    virtual ~Settings() = default;

    /// Returns a positive number, or `otherwise` if the key is not given.
    virtual std::size_t number(const std::string& key, std::size_t otherwise) = 0;
    /// Returns the index of the value among `names`, or 0 if the key is not given.
    virtual std::size_t choice(const std::string& key, std::initializer_list<std::string_view> names) = 0;
    /// Returns the value of the key "type", which is cf32 by default.
    virtual SampleType sample_type() = 0;
    /// Throws if the problem has a key that the entry did not read. An entry calls this before it plans anything.
    virtual void require_all_used() const = 0;
    /// Throws, for keys that do not go together.
    virtual void reject(const std::string& reason) const = 0;
};

/// An operator that has been planned, with the data for one call.
/// Planning runs the tuning search, if the context's mode allows one.
struct Workload {
    std::vector<KernelChoice> choices{};
    std::string description{};
    std::size_t samples = 0;  ///< The input of one call.
    /// `on_device` makes one call on buffers, and `on_host` one call on spans. Both block.
    std::function<void()> on_device{};
    std::function<void()> on_host{};
};

/// What the self-test, the tuner and the benchmark know of one operator.
struct Entry {
    std::string_view name;
    /// The command-line keys of the operator's problems, for --help.
    std::string_view keys;
    /// What the benchmark times, and the tuner tunes, if no problem is named.
    std::vector<std::string> standard_problems;
    Workload (*prepare)(const Context& context, Settings& settings);
    /// A few small problems that between them reach all the operator's strategies.
    std::vector<dispatch::Task> (*self_test_tasks)();
};

CLSIGNAL_API std::vector<Entry> entries();

/// The self-test's tasks of all entries.
std::vector<dispatch::Task> self_test_tasks();

}  // namespace clsignal::catalogue
