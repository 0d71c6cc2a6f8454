#include "dispatch/signature.hpp"

#include <algorithm>
#include <string_view>

#include "common/fail.hpp"

namespace clsignal::dispatch {
namespace {

// Kernel files are formatted, so each declaration and each macro has one spelling.
class SignatureReader {
public:
    explicit SignatureReader(const Stage& stage)
        : stage_(stage), source_(runtime::assemble({.file = stage.program.file})) {}

    std::vector<KernelParameter> read() {
        const std::string_view rest = text_after("void " + stage_.kernel + "(");
        add_parameters(rest.substr(0, rest.find(')')));
        return parameters_;
    }

private:
    // The kernel comes after any helper of the same name, so the search runs backwards.
    [[nodiscard]] std::string_view text_after(const std::string& start) const {
        const std::size_t found = source_.rfind(start);
        if (found == std::string::npos) {
            fail(ErrorCode::build_failed, "{} has no '{}'", stage_.program.file, start);
        }
        return std::string_view(source_).substr(found + start.size());
    }

    [[nodiscard]] std::string_view body_of_macro(std::string_view name) const {
        const std::string_view rest = text_after(fmt::format("#define {} ", name));
        std::size_t end = rest.find('\n');
        while (rest[end - 1] == '\\') {
            end = rest.find('\n', end + 1);
        }
        return rest.substr(0, end);
    }

    [[nodiscard]] ParameterType type_of(std::string_view declaration) const {
        if (declaration.find('*') != std::string_view::npos) {
            return ParameterType::memory;
        }
        if (declaration.starts_with("long ")) {
            return ParameterType::int64;
        }
        if (declaration.starts_with("uint ")) {
            return ParameterType::uint32;
        }
        if (declaration.starts_with("float ")) {
            return ParameterType::float32;
        }
        if (declaration.starts_with("scalar ")) {
            return has_double_precision(stage_.program) ? ParameterType::float64 : ParameterType::float32;
        }
        fail(ErrorCode::build_failed, "the host cannot pass '{}' to kernel {}", declaration, stage_.kernel);
    }

    void add_parameters(std::string_view list) {
        while (!list.empty()) {
            std::string_view declaration = list.substr(0, list.find(','));
            list.remove_prefix(std::min(list.size(), declaration.size() + 1));
            declaration.remove_prefix(declaration.find_first_not_of(" \\\n"));
            const std::string_view name = declaration.substr(declaration.find_last_of(" *") + 1);
            if (name == declaration) {
                add_parameters(body_of_macro(name));
            } else {
                parameters_.push_back({std::string(name), type_of(declaration)});
            }
        }
    }

    const Stage& stage_;
    std::string source_;
    std::vector<KernelParameter> parameters_;
};

}  // namespace

std::vector<KernelParameter> signature_of(const Stage& stage) { return SignatureReader(stage).read(); }

}  // namespace clsignal::dispatch
