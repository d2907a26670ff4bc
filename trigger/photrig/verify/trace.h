// Included before a project's top function, this prints each layer's array as it is computed:
// integer types as codes, and fixed-point types as values, in exact hexadecimal.
#include <cstdio>

#include "ap_fixed.h"
#include "ap_int.h"

namespace nnet_trace {

template <int W, bool S> void print_element(const ap_int_base<W, S> &code) {
    std::printf(" %lld", (long long)code.to_int64());
}

template <int W, int I, bool S, ap_q_mode Q, ap_o_mode O, int N>
void print_element(const ap_fixed_base<W, I, S, Q, O, N> &value) {
    std::printf(" %a", value.to_double());
}

template <class T, int N> void print_layer(const char *layer, const T (&array)[N]) {
    std::printf("trace %s", layer);
    for (int i = 0; i < N; i++)
        print_element(array[i]);
    std::printf("\n");
}

} // namespace nnet_trace

#define TRACE_LAYER nnet_trace::print_layer
