/** The two filters that stand between the audio and a bin's kernel. */
#include "compute/plan/plan.h"

static double sinc(double x) {
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

static double bessel_i0(double x) {
    double sum = 1, term = 1;
    for (int k = 1; k < 40; k++) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

void plan_design_half_band(cqt_plan *plan, double edge) {
    /* By Kaiser's estimates: whole rows of taps for a stop band under -108 dB, and then the window
     * that makes the most of them, as far as float32 can use. */
    const double db_per_tap = 2 * 14.36 * (0.5 - edge);
    const int taps = FILTER_ROW * (int)ceil((100 / db_per_tap + 0.2) / FILTER_ROW);
    const double beta = 0.1102 * fmin(db_per_tap * taps - 5, 135);
    for (int i = 0; i < taps; i++) {
        const double distance = 2 * i + 1 - taps, part = distance / taps;
        const double window = bessel_i0(beta * sqrt(1 - part * part)) / bessel_i0(beta);
        plan->half_band[i] = (float)(0.5 * sinc(distance / 2) * window);
    }
    plan->half_band_taps = taps;
}

/** The correlation of a signal that is flat up to `edge`, with a trace of everything above, which
 *  keeps the filters' gain there in check. */
static double correlation(double lag, double edge) {
    return sinc(2 * edge * lag) + 1e-10 * sinc(lag);
}

/** Least squares: solves the normal equations, for all phases at once, by Gauss-Jordan. */
void plan_design_delays(cqt_plan *plan, double edge) {
    const int taps = edge < 0.185 ? FILTER_ROW : MAX_DELAY_TAPS;
    const int width = taps + DELAY_PHASES + 1, centre = taps / 2 - 1;
    double system[MAX_DELAY_TAPS][MAX_DELAY_TAPS + DELAY_PHASES + 1] = {{0}};
    for (int row = 0; row < taps; row++) {
        for (int i = 0; i < width; i++) {
            const double place = i < taps ? i : centre + (double)(i - taps) / DELAY_PHASES;
            system[row][i] = correlation(row - place, edge);
        }
    }
    for (int pivot = 0; pivot < taps; pivot++) {
        for (int row = 0; row < taps; row++) {
            const double factor = row == pivot ? 0 : system[row][pivot] / system[pivot][pivot];
            for (int i = 0; i < width; i++) {
                system[row][i] -= factor * system[pivot][i];
            }
        }
    }
    for (int phase = 0; phase <= DELAY_PHASES; phase++) {
        for (int tap = 0; tap < taps; tap++) {
            plan->delays[phase][tap] = (float)(system[tap][taps + phase] / system[tap][tap]);
        }
    }
    plan->delay_taps = taps;
}
