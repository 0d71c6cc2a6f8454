// clFFT gives wrong results on some runtimes, so no plan of it is used before it has passed a known answer.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "fft/problem.hpp"
#include "runtime/clfft.hpp"

namespace clsignal::fft {

/// Throws unless `enqueue` turns `batch` packed arrays in `data` into their forward transforms.
void require_known_answer(runtime::Engine& engine, const Problem& problem, std::size_t batch,
                          const runtime::Memory& data, const std::function<void()>& enqueue);

/// A plan for `batch` of the problem's arrays, checked in `data`.
std::unique_ptr<runtime::ClfftPlan> checked_clfft(runtime::Engine& engine, const Problem& problem, std::size_t batch,
                                                  const runtime::Memory& data);

}  // namespace clsignal::fft
