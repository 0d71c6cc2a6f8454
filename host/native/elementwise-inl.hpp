// The native loops that work on one sample at a time. loops.hpp describes each loop.

// The conversion of cl/common/samples.cl. The compiler vectorises this loop.
template <class Code, class T>
INLINE void convert_codes(const std::byte* __restrict from, T zero_point, std::size_t scalars, T* __restrict to) {
    constexpr T code_value = T{1} / (1 << (8 * sizeof(Code) - 1));
    for (std::size_t i = 0; i < scalars; ++i) {
        Code code{};
        std::memcpy(&code, from + i * sizeof(Code), sizeof(Code));
        const T value = (static_cast<T>(code) - zero_point) * code_value;
        std::memcpy(to + i, &value, sizeof value);
    }
}

template <class T>
void convert(const std::byte* from, SampleType type, T zero_point, std::size_t scalars, T* to) {
    if (type == SampleType::cu8) {
        convert_codes<std::uint8_t>(from, zero_point, scalars, to);
    } else if (type == SampleType::ci8) {
        convert_codes<std::int8_t>(from, T{0}, scalars, to);
    } else {
        convert_codes<std::int16_t>(from, T{0}, scalars, to);
    }
}

struct Multiply {
    template <class V, class T>
    INLINE void at(std::size_t i, const T* a, const T* b, T* to) {
        V::store(to + i, V::load(a + i) * V::load(b + i));
    }
};

template <class V, class T = typename V::scalar>
void multiply(const T* a, const T* b, std::size_t scalars, T* to) {
    V::template for_each<Multiply>(scalars, a, b, to);
}

struct MultiplyComplex {
    template <class V, class T>
    INLINE void at(std::size_t i, const T* a, const T* b, T* to) {
        V::store_points(to + 2 * i, V::mul(V::load_points(a + 2 * i), V::load_points(b + 2 * i)));
    }
};

template <class V, class T = typename V::scalar>
void multiply_complex(const T* a, const T* b, std::size_t points, T* to) {
    V::template for_each<MultiplyComplex>(points, a, b, to);
}

struct AddTimesI {
    template <class V, class T>
    INLINE void at(std::size_t i, const T* from, T* to) {
        V::store_points(to + 2 * i, V::sub(V::load_points(to + 2 * i), V::times_minus_i(V::load_points(from + 2 * i))));
    }
};

template <class V, class T = typename V::scalar>
void add_times_i(const T* from, std::size_t points, T* to) {
    V::template for_each<AddTimesI>(points, from, to);
}

struct Mix {
    template <class V, class T>
    INLINE void at(std::size_t i, const T* from, const T* phasors, T start_phasor_re, T start_phasor_im, T* to) {
        const auto phasor =
            V::mul(V::load_points(phasors + 2 * i), V::broadcast_parts(start_phasor_re, start_phasor_im));
        V::store_points(to + 2 * i, V::mul(V::load_points(from + 2 * i), phasor));
    }
};

template <class V, class T = typename V::scalar>
void mix(const T* from, const T* phasors, const T* start_phasor, std::size_t points, T* to) {
    V::template for_each<Mix>(points, from, phasors, start_phasor[0], start_phasor[1], to);
}

struct Power {
    template <class V, class T>
    INLINE void at(std::size_t i, const T* from, T* to) {
        const auto first = V::load(from + 2 * i);
        const auto second = V::load(from + 2 * i + V::lanes);
        const auto re = V::template unzip<1, V::lanes, 0>(first, second);
        const auto im = V::template unzip<1, V::lanes, 1>(first, second);
        V::store(to + i, re * re + im * im);
    }
};

// Applies one of Highway's functions to a vector in memory.
template <class Function>
struct InPlace {
    template <class V, class T>
    INLINE void at(std::size_t i, T* values) {
        const hn::CappedTag<T, V::lanes> tag;
        std::array<T, V::lanes> aligned;
        std::memcpy(aligned.data(), values + i, sizeof aligned);
        hn::StoreU(Function::of(tag, hn::LoadU(tag, aligned.data())), tag, aligned.data());
        std::memcpy(values + i, aligned.data(), sizeof aligned);
    }
};

struct SquareRoot {
    template <class Tag>
    INLINE hn::Vec<Tag> of(Tag /*tag*/, hn::Vec<Tag> power) {
        return hn::Sqrt(power);
    }
};

// As in cl/common/detect.cl, the floor is the smallest normal number, and infinities and NaNs stay what they are.
struct Decibels {
    template <class Tag>
    INLINE hn::Vec<Tag> of(Tag tag, hn::Vec<Tag> power) {
        using T = hn::TFromD<Tag>;
        const auto logarithm = hn::Log(tag, hn::Max(power, hn::Set(tag, std::numeric_limits<T>::min())));
        const auto level = hn::Mul(logarithm, hn::Set(tag, 10 * std::numbers::log10e_v<T>));
        return hn::IfThenElse(hn::IsFinite(power), level, power);
    }
};

template <class V, class T = typename V::scalar>
void decibels(T* powers, std::size_t count) {
    V::template for_each<InPlace<Decibels>>(count, powers);
}

template <class V, class T = typename V::scalar>
void detect(const T* from, Detect kind, std::size_t points, T* to) {
    V::template for_each<Power>(points, from, to);
    if (kind == Detect::magnitude) {
        V::template for_each<InPlace<SquareRoot>>(points, to);
    } else if (kind == Detect::power_db) {
        decibels<V>(to, points);
    }
}

// Knuth's two-sum gives the exact rounding error of each addition to the running sum.
struct Accumulate {
    template <class V, class T>
    INLINE void at(std::size_t column, const T* from, std::size_t rows, std::size_t width, T* rounded, T* lost) {
        auto term = V::splat(0);
        for (std::size_t row = 0; row < rows; ++row) {
            term += V::load(from + row * width + column);
        }
        const auto before = V::load(rounded + column);
        const auto sum = before + term;
        const auto added = sum - before;
        V::store(rounded + column, sum);
        V::store(lost + column, V::load(lost + column) + ((before - (sum - added)) + (term - added)));
    }
};

template <class V, class T = typename V::scalar>
void accumulate(const T* from, std::size_t rows, std::size_t width, T* rounded, T* lost) {
    V::template for_each<Accumulate>(width, from, rows, width, rounded, lost);
}
