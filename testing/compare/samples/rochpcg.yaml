HPCG-Benchmark
3.0
Release date: November 11, 2015
Machine Summary: 
  Distributed Processes: 1
  Threads per processes: 1
Global Problem Dimensions: 
  Global nx: 280
  Global ny: 280
  Global nz: 280
Processor Dimensions: 
  npx: 1
  npy: 1
  npz: 1
Local Domain Dimensions: 
  nx: 280
  ny: 280
  Lower ipz: 0
  Upper ipz: 0
  nz: 280
########## Problem Summary  ##########: 
Setup Information: 
  Setup Time: 2
Departure from Symmetry |x'Ay-y'Ax|/(2*||x||*||A||*||y||)/epsilon: 
  Result: PASSED
Iteration Count Information: 
  Result: PASSED
  Reference CG iterations per set: 50
  Optimized CG iterations per set: 52
  Total number of reference iterations: 1000
Benchmark Time Summary: 
  Optimization phase: 3
  DDOT: 6
  WAXPBY: 4
  SpMV: 20
  MG: 60
  Total: 90
GFLOP/s Summary: 
  Raw SpMV: 150
  Raw MG: 190
Final Summary: 
  HPCG result is VALID with a GFLOP/s rating of: 170
  HPCG 2.4 rating for historical reasons is: 177
