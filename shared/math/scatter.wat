;; The loops of score-sheet.ts. Every parameter that names an array is a byte address.
(module
  ;; It starts with the sums by place, as doubles.
  (import "host" "memory" (memory 1))

  ;; Adds the weight times each value, a float, to its cell's sum.
  (func (export "addRow") (param $cells i32) (param $values i32) (param $count i32) (param $weight f64)
    (local $a i32) (local $end i32)
    (local.set $end (i32.add (local.get $cells) (i32.shl (local.get $count) (i32.const 2))))
    (loop $eachEight
      (if (i32.le_u (i32.add (local.get $cells) (i32.const 32)) (local.get $end)) (then
        ;; Eight addresses and new sums go on the stack before any is stored, as in projected-row.ts.
        (local.tee $a (i32.shl (i32.load offset=0 (local.get $cells)) (i32.const 3)))
        (f64.add (f64.load (local.get $a)) (f64.mul (local.get $weight) (f64.promote_f32 (f32.load offset=0 (local.get $values)))))
        (local.tee $a (i32.shl (i32.load offset=4 (local.get $cells)) (i32.const 3)))
        (f64.add (f64.load (local.get $a)) (f64.mul (local.get $weight) (f64.promote_f32 (f32.load offset=4 (local.get $values)))))
        (local.tee $a (i32.shl (i32.load offset=8 (local.get $cells)) (i32.const 3)))
        (f64.add (f64.load (local.get $a)) (f64.mul (local.get $weight) (f64.promote_f32 (f32.load offset=8 (local.get $values)))))
        (local.tee $a (i32.shl (i32.load offset=12 (local.get $cells)) (i32.const 3)))
        (f64.add (f64.load (local.get $a)) (f64.mul (local.get $weight) (f64.promote_f32 (f32.load offset=12 (local.get $values)))))
        (local.tee $a (i32.shl (i32.load offset=16 (local.get $cells)) (i32.const 3)))
        (f64.add (f64.load (local.get $a)) (f64.mul (local.get $weight) (f64.promote_f32 (f32.load offset=16 (local.get $values)))))
        (local.tee $a (i32.shl (i32.load offset=20 (local.get $cells)) (i32.const 3)))
        (f64.add (f64.load (local.get $a)) (f64.mul (local.get $weight) (f64.promote_f32 (f32.load offset=20 (local.get $values)))))
        (local.tee $a (i32.shl (i32.load offset=24 (local.get $cells)) (i32.const 3)))
        (f64.add (f64.load (local.get $a)) (f64.mul (local.get $weight) (f64.promote_f32 (f32.load offset=24 (local.get $values)))))
        (local.tee $a (i32.shl (i32.load offset=28 (local.get $cells)) (i32.const 3)))
        (f64.add (f64.load (local.get $a)) (f64.mul (local.get $weight) (f64.promote_f32 (f32.load offset=28 (local.get $values)))))
        f64.store f64.store f64.store f64.store f64.store f64.store f64.store f64.store
        (local.set $cells (i32.add (local.get $cells) (i32.const 32)))
        (local.set $values (i32.add (local.get $values) (i32.const 32)))
        (br $eachEight))))
    (loop $eachLeft
      (if (i32.lt_u (local.get $cells) (local.get $end)) (then
        (local.tee $a (i32.shl (i32.load offset=0 (local.get $cells)) (i32.const 3)))
        (f64.add (f64.load (local.get $a)) (f64.mul (local.get $weight) (f64.promote_f32 (f32.load offset=0 (local.get $values)))))
        f64.store
        (local.set $cells (i32.add (local.get $cells) (i32.const 4)))
        (local.set $values (i32.add (local.get $values) (i32.const 4)))
        (br $eachLeft)))))

  ;; The address of the first cell whose sum, times its factor and the sign, reaches the bar; or else the end.
  (func (export "nextReaching")
    (param $cells i32) (param $end i32) (param $factors i32) (param $sign f64) (param $bar f64) (result i32)
    (local $a i32)
    (loop $eachCell
      (if (i32.lt_u (local.get $cells) (local.get $end)) (then
        (local.set $a (i32.shl (i32.load (local.get $cells)) (i32.const 3)))
        (f64.mul (f64.load (local.get $a)) (f64.load (i32.add (local.get $factors) (local.get $a))))
        (if (f64.ge (f64.mul (local.get $sign)) (local.get $bar)) (then (return (local.get $cells))))
        (local.set $cells (i32.add (local.get $cells) (i32.const 4)))
        (br $eachCell))))
    (local.get $end))

  ;; The same among all places in order, but for those whose sum is 0. Both addresses are of sums.
  (func (export "nextReachingInOrder")
    (param $at i32) (param $end i32) (param $factors i32) (param $sign f64) (param $bar f64) (result i32)
    (local $a i32) (local $lanes i32) (local $signs v128) (local $bars v128)
    (local.set $signs (f64x2.splat (local.get $sign)))
    (local.set $bars (f64x2.splat (local.get $bar)))
    (loop $eachEight
      (if (i32.ge_u (local.get $at) (local.get $end)) (then (return (local.get $end))))
      (local.set $a (i32.add (local.get $factors) (local.get $at)))
      (f64x2.ge (f64x2.mul (f64x2.mul (v128.load offset=0 (local.get $at)) (v128.load offset=0 (local.get $a))) (local.get $signs)) (local.get $bars))
      (f64x2.ge (f64x2.mul (f64x2.mul (v128.load offset=16 (local.get $at)) (v128.load offset=16 (local.get $a))) (local.get $signs)) (local.get $bars))
      (f64x2.ge (f64x2.mul (f64x2.mul (v128.load offset=32 (local.get $at)) (v128.load offset=32 (local.get $a))) (local.get $signs)) (local.get $bars))
      (f64x2.ge (f64x2.mul (f64x2.mul (v128.load offset=48 (local.get $at)) (v128.load offset=48 (local.get $a))) (local.get $signs)) (local.get $bars))
      v128.or v128.or v128.or
      (if (i32.eqz (v128.any_true)) (then
        (local.set $at (i32.add (local.get $at) (i32.const 64)))
        (br $eachEight)))
      (local.set $lanes (i32.const 8))
      (loop $eachLane
        (if (i32.eq (local.get $at) (local.get $end)) (then (return (local.get $end))))
        (f64.mul (f64.load (local.get $at)) (f64.load (i32.add (local.get $factors) (local.get $at))))
        (f64.ge (f64.mul (local.get $sign)) (local.get $bar))
        (if (i32.and (f64.ne (f64.load (local.get $at)) (f64.const 0))) (then (return (local.get $at))))
        (local.set $at (i32.add (local.get $at) (i32.const 8)))
        (br_if $eachLane (local.tee $lanes (i32.sub (local.get $lanes) (i32.const 1)))))
      (br $eachEight))
    unreachable))
