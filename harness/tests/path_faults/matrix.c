/* The little linear algebra that the faults need. */
#include "fault.h"

float dot(const float a[3], const float b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

void transform(const float in[4], const D3DMATRIX *matrix, float out[4]) {
    for (int column = 0; column < 4; column++) {
        out[column] = 0;
        for (int row = 0; row < 4; row++) out[column] += in[row] * matrix->m[row][column];
    }
}

D3DMATRIX multiply(const D3DMATRIX *left, const D3DMATRIX *right) {
    D3DMATRIX product = {0};
    for (int row = 0; row < 4; row++) transform(left->m[row], right, product.m[row]);
    return product;
}

/* This and the two below look only at the upper 3 by 3. */
static float cofactor(const D3DMATRIX *matrix, int row, int column) {
    const float *a = matrix->m[(row + 1) % 3], *b = matrix->m[(row + 2) % 3];
    return a[(column + 1) % 3] * b[(column + 2) % 3] - a[(column + 2) % 3] * b[(column + 1) % 3];
}

float determinant(const D3DMATRIX *matrix) {
    float sum = 0;
    for (int column = 0; column < 3; column++) sum += matrix->m[0][column] * cofactor(matrix, 0, column);
    return sum;
}

/* By the inverse transpose. */
void transform_normal(const float in[3], const D3DMATRIX *matrix, float out[3]) {
    for (int column = 0; column < 3; column++) {
        out[column] = 0;
        for (int row = 0; row < 3; row++) out[column] += in[row] * cofactor(matrix, row, column);
        out[column] /= determinant(matrix);
    }
}
