n128-4p-8t version: V3.0
Release date: November 11, 2015
Machine Summary: 
  Distributed Processes: 4
  Threads per processes: 8
Global Problem Dimensions: 
  Global nx: 256
  Global ny: 256
  Global nz: 128
Processor Dimensions: 
  npx: 2
  npy: 2
  npz: 1
Local Domain Dimensions: 
  nx: 128
  ny: 128
  nz: 128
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
  DDOT: 1
  WAXPBY: 4
  SpMV: 20
  MG: 60
  ALL_reduce: 5
  Total: 90
GFLOP/s Summary: 
  Raw SpMV: 24
  Raw MG: 22
__________ Final Summary __________: 
  HPCG result is VALID with a GFLOP/s rating of: 20.25
      HPCG 2.4 Rating (for historical value) is: 21.1
  Results are valid but execution time (sec) is: 90
