/* A program for fogcheck's exec backend that computes single formulas and draws nothing.
 * Put your own code in the four functions, then:
 *
 *     cc formulas.c -o formulas -lm
 *     fogcheck run --backend exec -- ./formulas
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { FOG_EXP = 1, FOG_EXP2 = 2, FOG_LINEAR = 3 };
enum { STAGE_TABLE = 0, STAGE_VERTEX = 1 };

static float saturate(float x) { return fminf(fmaxf(x, 0), 1); }

static float fog(float d, uint32_t mode, uint32_t stage, float start, float end, float density) {
    if (mode == FOG_EXP) return saturate(expf(-(d * density)));
    if (mode == FOG_EXP2) return saturate(expf(-(d * density) * (d * density)));
    if (start == end) return stage == STAGE_TABLE && d < start;
    return saturate((end - d) / (end - start));
}

static float attenuation(float d, float range, float att0, float att1, float att2) {
    return d > range ? 0 : 1 / (att0 + d * (att1 + d * att2));
}

static float spot(float rho, float theta, float phi, float falloff) {
    float inner = cosf(theta / 2), outer = cosf(phi / 2);
    if (rho > inner) return 1;
    if (rho <= outer) return 0;
    return powf((rho - outer) / (inner - outer), falloff);
}

static float blend(float f, float color, float fog_color) { return f * color + (1 - f) * fog_color; }

/* The rest is the protocol. Each float travels as the decimal number that its 32 bits make. */

typedef union {
    uint32_t bits;
    float value;
} Word;

/* Reads a list's next number and the comma after it. Returns 0 at the list's end. */
static int next(Word *word) { return scanf("%" SCNu32 ",", &word->bits) == 1; }

static float evaluate(const char *name, const Word *p, float x) {
    if (!strcmp(name, "fog")) return fog(x, p[0].bits, p[1].bits, p[2].value, p[3].value, p[4].value);
    if (!strcmp(name, "attenuation")) return attenuation(x, p[0].value, p[1].value, p[2].value, p[3].value);
    if (!strcmp(name, "spot")) return spot(x, p[0].value, p[1].value, p[2].value);
    return blend(x, p[0].value, p[1].value);
}

int main(void) {
    char name[16];
    Word parameters[5], word;
    puts("{\"hello\":{\"protocol\":1,\"device\":{\"name\":\"formulas.c\","
         "\"formulas\":[\"fog\",\"attenuation\",\"spot\",\"blend\"]}}}");
    fflush(stdout);
    while (scanf(" {\"evaluate\":{\"formula\":\"%15[a-z]\",\"parameters\":[", name) == 1) {
        for (int i = 0; i < 5 && next(&parameters[i]); i++) continue;
        if (scanf("],\"inputs\":[") == EOF) return 1;
        printf("{\"values\":[");
        for (const char *comma = ""; next(&word); comma = ",") {
            word.value = evaluate(name, parameters, word.value);
            printf("%s%" PRIu32, comma, word.bits);
        }
        puts("]}");
        fflush(stdout);
        if (scanf("]}}") == EOF) return 1;
    }
    return 0;
}
