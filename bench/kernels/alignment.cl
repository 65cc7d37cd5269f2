// Needleman and Wunsch's score of two sequences in each group, one anti-diagonal at a time.
#define N 32
#define GAP 2
kernel void run(global const uchar* first, global const uchar* second, global int* result) {
  local int score[N + 1][N + 1];
  int i = get_local_id(0), base = get_group_id(0) * N;
  if (i == 0) score[0][0] = 0;
  score[0][i + 1] = score[i + 1][0] = -GAP * (i + 1);
  for (int diagonal = 0; diagonal < 2 * N - 1; diagonal++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int j = diagonal - i;
    if (j >= 0 && j < N) {
      int match = first[base + i] == second[base + j] ? 3 : -1;
      score[i + 1][j + 1] = max(score[i][j] + match, max(score[i][j + 1], score[i + 1][j]) - GAP);
    }
  }
  if (i == N - 1) result[get_group_id(0)] = score[N][N];
}
