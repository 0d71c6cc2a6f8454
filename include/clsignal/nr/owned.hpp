// Kept for programs that include this header.
#pragma once

#include "clsignal/owned.hpp"
