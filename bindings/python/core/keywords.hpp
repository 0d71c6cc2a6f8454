// Reads a struct of options from a dict of keywords. An error names the keyword.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "arrays.hpp"
#include "common/fail.hpp"

namespace clsignal::python {

/// Each overload returns the Python names of an enumeration's values, in their order.
using Names = std::vector<std::string_view>;
inline Names names_of(Layout /*any*/) { return {"interleaved", "planar"}; }
inline Names names_of(FirMethod /*any*/) { return {"automatic", "direct", "overlap_save", "partitioned"}; }
inline Names names_of(ResamplerQuality /*any*/) { return {"low", "medium", "high", "best"}; }
inline Names names_of(Scaling /*any*/) { return {"spectrum", "density", "none"}; }
inline Names names_of(Detrend /*any*/) { return {"none", "constant", "linear"}; }
inline Names names_of(Detect /*any*/) { return {"none", "magnitude", "power", "power_db"}; }
inline Names names_of(Norm /*any*/) { return {"backward", "ortho", "forward", "none"}; }
inline Names names_of(ConvolutionMode /*any*/) { return {"full", "same", "valid"}; }
inline Names names_of(Edges /*any*/) { return {"zeros", "odd", "even", "constant", "wrap"}; }
inline Names names_of(KernelFamily /*any*/) { return {"automatic", "lanes", "group", "clfft", "native"}; }
inline Names names_of(Tuning /*any*/) { return {"automatic", "off", "stored", "missing", "again"}; }
inline Names names_of(DeviceKind /*any*/) { return {"gpu", "cpu", "other"}; }
inline Names names_of(nr::McsTable /*any*/) { return {"qam64", "qam256"}; }
inline Names names_of(nr::PolarChannel /*any*/) { return {"pbch", "pdcch"}; }
inline Names names_of(nr::Scan /*any*/) { return {"none", "raster", "grid"}; }
inline Names names_of(WindowKind /*any*/) {
    return {"boxcar",   "hann",     "hamming", "blackman", "blackman_harris", "nuttall",
            "flat_top", "bartlett", "cosine",  "kaiser",   "gaussian",        "tukey"};
}

template <class Enum>
std::string name_of(Enum value) {
    return std::string(names_of(value).at(static_cast<std::size_t>(value)));
}

/// Converts the value of the argument `name`. Throws TypeError or ValueError.
template <class T>
T converted(std::string_view name, nb::handle value) {
    if constexpr (std::is_enum_v<T>) {
        const Names names = names_of(T{});
        const auto found = std::ranges::find(names, std::string_view(nb::str(value).c_str()));
        if (found == names.end()) {
            refuse("{} is {}, but must be one of '{}'", name, nb::repr(value).c_str(), fmt::join(names, "', '"));
        }
        return static_cast<T>(found - names.begin());
    } else {
        T result{};
        if (nb::try_cast(value, result)) {
            return result;
        }
        if (std::is_unsigned_v<T> && !std::is_same_v<T, bool> && PyIndex_Check(value.ptr()) != 0) {
            refuse("{} is {}, which is negative or too large", name, nb::str(value).c_str());
        }
        throw nb::type_error(
            fmt::format("{} cannot be {:.80}, of type {}", name, nb::repr(value).c_str(), nb::inst_name(value).c_str())
                .c_str());
    }
}

class Keywords {
public:
    explicit Keywords(nb::dict given) : given_(std::move(given)) {}

    /// Sets `field` from the keyword `name`. A keyword that is absent or None leaves the default.
    template <class T>
    void read(const char* name, T& field) {
        known_.emplace_back(name);
        const nb::object value = given_.get(name, nb::none());
        if (!value.is_none()) {
            assign(name, value, field);
        }
    }

    /// Throws TypeError for a keyword that read() has not asked for.
    void refuse_the_rest() const;

private:
    template <class T>
    static void assign(const char* name, nb::handle value, T& field) {
        field = converted<T>(name, value);
    }
    template <class T>
    static void assign(const char* name, nb::handle value, std::optional<T>& field) {
        assign(name, value, field.emplace());
    }
    static void assign(const char* name, nb::handle value, bool& field);
    static void assign(const char* name, nb::handle value, Window& field);
    static void assign(const char* name, nb::handle value, UserData& field);
    static void assign(const char* name, nb::handle value, ZoomBand& field);
    static void assign(const char* name, nb::handle value, nr::LimitedBuffer& field);

    nb::dict given_;
    Names known_;
};

/// Returns the defaults of `Options`, changed by the keywords. options.cpp lists the fields of each struct.
template <class Options>
Options options_from(const nb::dict& keywords);

}  // namespace clsignal::python
