/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Labels each Catch2 test case with its name.
 *
 * Include it in any one source of the test program. With Catch2 2, that is the one that defines
 * CATCH_CONFIG_MAIN or CATCH_CONFIG_RUNNER, or else this header must come before catch.hpp. Without
 * arctally's runtime it does nothing. */
#ifndef ARCTALLY_CATCH2_H
#define ARCTALLY_CATCH2_H

#include "arctally.h"

#if (!defined CATCH_VERSION_MAJOR || CATCH_VERSION_MAJOR > 2) && \
    __has_include(<catch2/catch_version_macros.hpp>)
#include <catch2/catch_test_case_info.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#define ARCTALLY_LISTENER_ EventListenerBase
#else
#ifndef CATCH_VERSION_MAJOR
#ifndef CATCH_CONFIG_EXTERNAL_INTERFACES
#define CATCH_CONFIG_EXTERNAL_INTERFACES
#endif
#include <catch2/catch.hpp>
#endif
#ifndef CATCH_REGISTER_LISTENER
#error "include arctally-catch2.h before catch.hpp, or where CATCH_CONFIG_MAIN is defined"
#endif
#define ARCTALLY_LISTENER_ TestEventListenerBase
#endif

/* The listener is no part of anyone's coverage. */
#define ARCTALLY_UNCOUNTED_ __attribute__((__noinline__, __no_profile_instrument_function__))

namespace arctally
{

struct catch2_listener : Catch::ARCTALLY_LISTENER_ {
    using ARCTALLY_LISTENER_::ARCTALLY_LISTENER_;

    ARCTALLY_UNCOUNTED_ void testCaseStarting(const Catch::TestCaseInfo &test) override
    {
        if (__arctally_label)
            __arctally_label(test.name.c_str());
    }

    ARCTALLY_UNCOUNTED_ void testCaseEnded(const Catch::TestCaseStats &) override
    {
        if (__arctally_label)
            __arctally_label(nullptr);
    }
};

CATCH_REGISTER_LISTENER(catch2_listener)

} // namespace arctally

#undef ARCTALLY_LISTENER_
#undef ARCTALLY_UNCOUNTED_

#endif
