#include "clsignal/tuning.hpp"

#include "dispatch/store.hpp"
#include "runtime/access.hpp"

namespace clsignal {

std::vector<TuningRecord> tuning_records(const Context& context) {
    const runtime::Engine& engine = *detail::Access::engine(context);
    std::vector<TuningRecord> records;
    for (const dispatch::Stored& stored : dispatch::Store(engine.settings().tuning_dir, context.device()).all()) {
        records.push_back(summary_of(stored, context.device()));
    }
    return records;
}

}  // namespace clsignal
