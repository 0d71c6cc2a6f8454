#include "support/testing.hpp"

#include <cmath>
#include <cstdlib>
#include <cstring>

#include "native/loops.hpp"
#include "runtime/access.hpp"
#include "runtime/settings.hpp"

namespace clsignal::test {
namespace {

template <class Part>
double read_part(const std::byte* at) {
    Part part{};
    std::memcpy(&part, at, sizeof part);
    return part;
}

double decode_part(SampleType type, const std::byte* at) {
    switch (type) {
        case SampleType::f32:
        case SampleType::cf32:
            return read_part<float>(at);
        case SampleType::i16:
        case SampleType::ci16:
            return read_part<std::int16_t>(at) / 32768;
        case SampleType::ci8:
            return read_part<std::int8_t>(at) / 128;
        case SampleType::cu8:
            return (read_part<std::uint8_t>(at) - 127.5) / 128;
        default:
            return read_part<double>(at);
    }
}

Context open_altered(KernelFamily family, std::size_t crossover, const Alteration& alter) {
    runtime::FoundDevice found =
        select(runtime::discover(), runtime::environment("CLSIGNAL_DEVICE"), "CLSIGNAL_DEVICE").front();
    if (alter) {
        alter(found.facts);
    }
    runtime::Settings settings = runtime::read_settings({.kernels = family});
    settings.crossover = crossover;
    return detail::Access::context(runtime::open_first({found}, settings));
}

}  // namespace

Random seeded(std::size_t seed) { return Random(seed); }

std::size_t between(Random& random, std::size_t lowest, std::size_t highest) {
    return lowest + random() % (highest - lowest + 1);
}

Context open_device(KernelFamily family, const Alteration& alter) { return open_altered(family, 0, alter); }

Context open_mixed(std::size_t crossover, const Alteration& alter) {
    return open_altered(KernelFamily::automatic, crossover, alter);
}

void for_each_instruction_set(const std::function<void(const Context&)>& body) {
    const auto sets = native::instruction_sets<float>(runtime::DeviceFacts().native_vector_bytes);
    for (const native::Loops<float>& loops : sets) {
        INFO("native loops for ", loops.name);
        const auto narrow = [&](runtime::DeviceFacts& facts) {
            facts.native_vector_bytes = loops.lanes * sizeof(float);
        };
        body(&loops == &sets.front() ? Context("native") : open_device(KernelFamily::native, narrow));
    }
}

bool is_native(const Context& context) {
    return detail::Access::engine(context)->settings().kernels == KernelFamily::native;
}

void as_small_gpu(runtime::DeviceFacts& facts) {
    facts.device.kind = DeviceKind::gpu;
    facts.device.local_memory_bytes = 32 << 10;
    facts.device.shares_host_memory = false;
    facts.max_group_size = std::min<std::size_t>(facts.max_group_size, 256);
}

Samples white_noise(SampleType type, std::size_t count, Random& random) {
    const SampleFormat& format = format_of(type);
    std::uniform_real_distribution<double> uniform(-1, 1);
    Bytes stored(count * format.bytes());
    for (std::size_t at = 0; at < stored.size(); at += format.part_bytes) {
        const std::uint64_t code = random();
        const double wide = uniform(random);
        const auto narrow = static_cast<float>(wide);
        const void* part = format.is_double() ? static_cast<const void*>(&wide) : &narrow;
        std::memcpy(&stored[at], format.is_integer ? &code : part, format.part_bytes);
    }
    return {stored, decode(type, stored)};
}

Signal decode(SampleType type, std::span<const std::byte> stored) {
    const SampleFormat& format = format_of(type);
    Signal values;
    for (std::size_t at = 0; at < stored.size(); at += format.bytes()) {
        values.emplace_back(decode_part(type, &stored[at]),
                            format.parts == 2 ? decode_part(type, &stored[at + format.part_bytes]) : 0);
    }
    return values;
}

double relative_error(const Signal& actual, const Signal& expected) {
    REQUIRE(actual.size() == expected.size());
    double difference = 0;
    double energy = 0;
    for (std::size_t i = 0; i < actual.size(); ++i) {
        difference += std::norm(actual[i] - expected[i]);
        energy += std::norm(expected[i]);
    }
    REQUIRE(energy > 0);
    return std::sqrt(difference / energy);
}

bool contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

void check_no_fallback(const std::vector<KernelChoice>& choices) {
    for (const KernelChoice& choice : choices) {
        CHECK_FALSE_MESSAGE(choice.fallback, choice.description);
    }
}

void check_error(ErrorCode code, const std::vector<std::string>& parts, const std::function<void()>& call) {
    try {
        call();
        FAIL_CHECK("no error about ", parts.front());
    } catch (const Error& error) {
        const std::string text = error.what();
        CAPTURE(text);
        CHECK(error.code() == code);
        for (const std::string& part : parts) {
            CHECK_MESSAGE(contains(text, part), part);
        }
    }
}

ScopedVariable::ScopedVariable(const char* name, const std::string& value)
    : name_(name), before_(runtime::environment(name)) {
    setenv(name, value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
    if (before_.empty()) {
        unsetenv(name_);
    } else {
        setenv(name_, before_.c_str(), 1);
    }
}

CommaLocale::CommaLocale() : folder_("LOCPATH", LOCALE_DIR), before_(std::locale::global(std::locale("de_DE.UTF-8"))) {
    REQUIRE(std::to_string(0.5) == "0,500000");
}

}  // namespace clsignal::test
