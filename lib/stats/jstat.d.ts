// jStat ships no types. These are the functions that distributions.ts uses.
declare module 'jstat' {
  const jStat: {
    ibeta(x: number, a: number, b: number): number;
    beta: { inv(p: number, a: number, b: number): number };
    studentt: { inv(p: number, df: number): number };
    normal: { inv(p: number, mean: number, sd: number): number };
    erfc(x: number): number;
  };
  export default jStat;
}
