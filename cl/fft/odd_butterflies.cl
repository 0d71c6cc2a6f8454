// FFT butterflies of the odd radices from 3 to 13.
#include "common/complex.cl"

#define MAX_PAIRS 6

// The cosine and the sine of 2 pi k / radix, for each fraction k / radix below one half.
constant scalar odd_roots[][2] = {
    {LITERAL(-0.50000000000000000000), LITERAL(0.86602540378443864676)},  // 1/3
    {LITERAL(0.30901699437494742410), LITERAL(0.95105651629515357212)},   // 1/5
    {LITERAL(-0.80901699437494742410), LITERAL(0.58778525229247312917)},  // 2/5
    {LITERAL(0.62348980185873353053), LITERAL(0.78183148246802980871)},   // 1/7
    {LITERAL(-0.22252093395631440429), LITERAL(0.97492791218182360702)},  // 2/7
    {LITERAL(-0.90096886790241912624), LITERAL(0.43388373911755812048)},  // 3/7
    {LITERAL(0.76604444311897803520), LITERAL(0.64278760968653932632)},   // 1/9
    {LITERAL(0.17364817766693034885), LITERAL(0.98480775301220805937)},   // 2/9
    {LITERAL(-0.50000000000000000000), LITERAL(0.86602540378443864676)},  // 3/9
    {LITERAL(-0.93969262078590838405), LITERAL(0.34202014332566873304)},  // 4/9
    {LITERAL(0.84125353283118116886), LITERAL(0.54064081745559758211)},   // 1/11
    {LITERAL(0.41541501300188642553), LITERAL(0.90963199535451837141)},   // 2/11
    {LITERAL(-0.14231483827328514044), LITERAL(0.98982144188093273238)},  // 3/11
    {LITERAL(-0.65486073394528506406), LITERAL(0.75574957435425828377)},  // 4/11
    {LITERAL(-0.95949297361449738989), LITERAL(0.28173255684142969771)},  // 5/11
    {LITERAL(0.88545602565320989590), LITERAL(0.46472317204376854566)},   // 1/13
    {LITERAL(0.56806474673115580251), LITERAL(0.82298386589365639458)},   // 2/13
    {LITERAL(0.12053668025532305335), LITERAL(0.99270887409805399280)},   // 3/13
    {LITERAL(-0.35460488704253562597), LITERAL(0.93501624268541482344)},  // 4/13
    {LITERAL(-0.74851074817110109863), LITERAL(0.66312265824079520238)},  // 5/13
    {LITERAL(-0.97094181742605202716), LITERAL(0.23931566428755776715)},  // 6/13
};

// Returns the cosine (part 0) or the sine (part 1) of 2 pi k / radix.
INLINE scalar odd_root(int k, int radix, int part) {
    const int pairs = radix / 2, exponent = k % radix;
    if (exponent == 0) {
        return part == 0 ? 1 : 0;
    }
    const scalar value =
        odd_roots[pairs * (pairs - 1) / 2 + (exponent <= pairs ? exponent : radix - exponent) - 1][part];
    return part == 1 && exponent > pairs ? -value : value;
}

// A DFT of `radix` points that are `step` apart.
// Points j and radix - j have equal cosines and opposite sines, as do bins k and radix - k.
// Pairing them saves multiplications.
INLINE void odd_butterfly(cplx* x, int radix, int step) {
    const cplx first = x[0];
    cplx sums[MAX_PAIRS], differences[MAX_PAIRS];
    unrolled_for (int j = 1; j <= radix / 2; ++j) {
        sums[j - 1] = add(x[j * step], x[(radix - j) * step]);
        differences[j - 1] = times_minus_i(sub(x[j * step], x[(radix - j) * step]));
        x[0] = add(x[0], sums[j - 1]);
    }
    unrolled_for (int k = 1; k <= radix / 2; ++k) {
        cplx even = add_scaled(first, odd_root(k, radix, 0), sums[0]);
        cplx odd = scaled(odd_root(k, radix, 1), differences[0]);
        unrolled_for (int j = 2; j <= radix / 2; ++j) {
            even = add_scaled(even, odd_root(j * k, radix, 0), sums[j - 1]);
            odd = add_scaled(odd, odd_root(j * k, radix, 1), differences[j - 1]);
        }
        x[k * step] = add(even, odd);
        x[(radix - k) * step] = sub(even, odd);
    }
}
