; ModuleID = 'shapes.cpp'
source_filename = "shapes.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

%struct.Guard = type { i8 }

@.str = private unnamed_addr constant [10 x i8] c"%d; !0 #1\00", align 1, !dbg !0

; Function Attrs: mustprogress uwtable
define dso_local noundef i32 @_Z4pick4PairPii(ptr dead_on_return noundef readonly captures(none) %0, ptr noundef captures(none) %1, i32 noundef %2) local_unnamed_addr #0 personality ptr @__gxx_personality_v0 !dbg !22 {
  %4 = alloca %struct.Guard, align 1, !DIAssignID !47
    #dbg_assign(i1 poison, !37, !DIExpression(), !47, ptr %4, !DIExpression(), !48)
    #dbg_value(ptr %0, !34, !DIExpression(DW_OP_deref), !48)
    #dbg_value(ptr %1, !35, !DIExpression(), !48)
    #dbg_value(i32 %2, !36, !DIExpression(), !48)
  call void @llvm.lifetime.start.p0(ptr nonnull %4) #5, !dbg !49
    #dbg_value(i32 0, !44, !DIExpression(), !48)
    #dbg_value(i32 0, !45, !DIExpression(), !50)
  %5 = icmp sgt i32 %2, 0, !dbg !51
  br i1 %5, label %6, label %9, !dbg !53

6:                                                ; preds = %3
  %7 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %8 = zext nneg i32 %2 to i64, !dbg !54
  br label %11, !dbg !53

9:                                                ; preds = %29, %3
  %10 = phi i32 [ 0, %3 ], [ %30, %29 ], !dbg !55
  call void @_ZN5GuardD1Ev(ptr noundef nonnull align 1 dereferenceable(1) %4) #5, !dbg !56
  call void @llvm.lifetime.end.p0(ptr nonnull %4) #5, !dbg !56
  ret i32 %10, !dbg !57

11:                                               ; preds = %6, %29
  %12 = phi i64 [ 0, %6 ], [ %31, %29 ]
  %13 = phi i32 [ 0, %6 ], [ %30, %29 ]
    #dbg_value(i32 %13, !44, !DIExpression(), !48)
    #dbg_value(i64 %12, !45, !DIExpression(), !50)
  %14 = getelementptr inbounds nuw i32, ptr %1, i64 %12, !dbg !58
  %15 = load i32, ptr %14, align 4, !dbg !60, !tbaa !18
  switch i32 %15, label %27 [
    i32 1, label %16
    i32 7, label %23
  ], !dbg !61

16:                                               ; preds = %11
  %17 = trunc nuw nsw i64 %12 to i32, !dbg !62
  %18 = invoke noundef i32 @_Z5riskyPKci(ptr noundef nonnull @.str, i32 noundef %17)
          to label %19 unwind label %21, !dbg !62

19:                                               ; preds = %16
  %20 = add nsw i32 %18, %13, !dbg !64
    #dbg_value(i32 %20, !44, !DIExpression(), !48)
  br label %29, !dbg !65

21:                                               ; preds = %16
  %22 = landingpad { ptr, i32 }
          cleanup, !dbg !66
  call void @_ZN5GuardD1Ev(ptr noundef nonnull align 1 dereferenceable(1) %4) #5, !dbg !56
  call void @llvm.lifetime.end.p0(ptr nonnull %4) #5, !dbg !56
  resume { ptr, i32 } %22, !dbg !56

23:                                               ; preds = %11
  %24 = load i64, ptr %7, align 8, !dbg !67, !tbaa !68
  %25 = trunc i64 %24 to i32, !dbg !71
  %26 = sub i32 %13, %25, !dbg !71
    #dbg_value(i32 %26, !44, !DIExpression(), !48)
  br label %29, !dbg !72

27:                                               ; preds = %11
  %28 = mul nsw i32 %13, %2, !dbg !73
  store i32 %28, ptr %14, align 4, !dbg !74, !tbaa !18
  br label %29, !dbg !75

29:                                               ; preds = %19, %23, %27
  %30 = phi i32 [ %13, %27 ], [ %20, %19 ], [ %26, %23 ], !dbg !48
    #dbg_value(i32 %30, !44, !DIExpression(), !48)
  %31 = add nuw nsw i64 %12, 1, !dbg !76
    #dbg_value(i64 %31, !45, !DIExpression(), !50)
  %32 = icmp eq i64 %31, %8, !dbg !54
  br i1 %32, label %9, label %11, !dbg !77, !llvm.loop !78
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare !dbg !83 noundef i32 @_Z5riskyPKci(ptr noundef, i32 noundef) local_unnamed_addr #2

declare i32 @__gxx_personality_v0(...)

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind
declare !dbg !87 void @_ZN5GuardD1Ev(ptr noundef nonnull align 1 dereferenceable(1)) unnamed_addr #3

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define dso_local noundef i64 @_Z5twiceP4Pairi(ptr noundef readonly captures(none) %0, i32 noundef %1) local_unnamed_addr #4 !dbg !88 {
    #dbg_value(ptr %0, !93, !DIExpression(), !95)
    #dbg_value(i32 %1, !94, !DIExpression(), !95)
  %3 = load i64, ptr %0, align 8, !dbg !96, !tbaa !97
  %4 = getelementptr inbounds nuw i8, ptr %0, i64 16, !dbg !98
  %5 = load i64, ptr %4, align 8, !dbg !98, !tbaa !99
  %6 = sext i32 %1 to i64, !dbg !100
  %7 = mul nsw i64 %5, %6, !dbg !101
  %8 = sub nsw i64 %3, %7, !dbg !102
  ret i64 %8, !dbg !103
}

attributes #0 = { mustprogress uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #3 = { nounwind "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #4 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #5 = { nounwind }

!llvm.dbg.cu = !{!8}
!llvm.module.flags = !{!10, !11, !12, !13, !14, !15, !16, !17}
!llvm.errno.tbaa = !{!18}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(scope: null, file: !2, line: 9, type: !3, isLocal: true, isDefinition: true)
!2 = !DIFile(filename: "shapes.cpp", directory: ".", checksumkind: CSK_MD5, checksum: "fcb1735a3e838f1678ae94f4caceb16d")
!3 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 80, elements: !6)
!4 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !5)
!5 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_unsigned_char)
!6 = !{!7}
!7 = !DISubrange(count: 10)
!8 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !2, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !9, splitDebugInlining: false, nameTableKind: None)
!9 = !{!0}
!10 = !{i32 7, !"Dwarf Version", i32 5}
!11 = !{i32 2, !"Debug Info Version", i32 3}
!12 = !{i32 1, !"wchar_size", i32 4}
!13 = !{i32 8, !"PIC Level", i32 2}
!14 = !{i32 7, !"PIE Level", i32 2}
!15 = !{i32 7, !"uwtable", i32 2}
!16 = !{i32 7, !"frame-pointer", i32 4}
!17 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!18 = !{!19, !19, i64 0}
!19 = !{!"int", !20, i64 0}
!20 = !{!"omnipotent char", !21, i64 0}
!21 = !{!"Simple C++ TBAA"}
!22 = distinct !DISubprogram(name: "pick", linkageName: "_Z4pick4PairPii", scope: !2, file: !2, line: 4, type: !23, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !33, keyInstructions: true)
!23 = !DISubroutineType(types: !24)
!24 = !{!25, !26, !32, !25}
!25 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!26 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Pair", file: !2, line: 1, size: 192, flags: DIFlagTypePassByValue, elements: !27, identifier: "_ZTS4Pair")
!27 = !{!28, !30, !31}
!28 = !DIDerivedType(tag: DW_TAG_member, name: "first", scope: !26, file: !2, line: 1, baseType: !29, size: 64)
!29 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!30 = !DIDerivedType(tag: DW_TAG_member, name: "second", scope: !26, file: !2, line: 1, baseType: !29, size: 64, offset: 64)
!31 = !DIDerivedType(tag: DW_TAG_member, name: "third", scope: !26, file: !2, line: 1, baseType: !29, size: 64, offset: 128)
!32 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !25, size: 64)
!33 = !{!34, !35, !36, !37, !44, !45}
!34 = !DILocalVariable(name: "pair", arg: 1, scope: !22, file: !2, line: 4, type: !26)
!35 = !DILocalVariable(name: "out", arg: 2, scope: !22, file: !2, line: 4, type: !32)
!36 = !DILocalVariable(name: "n", arg: 3, scope: !22, file: !2, line: 4, type: !25)
!37 = !DILocalVariable(name: "guard", scope: !22, file: !2, line: 5, type: !38)
!38 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Guard", file: !2, line: 2, size: 8, flags: DIFlagTypePassByReference | DIFlagNonTrivial, elements: !39, identifier: "_ZTS5Guard")
!39 = !{!40}
!40 = !DISubprogram(name: "~Guard", linkageName: "_ZN5GuardD4Ev", scope: !38, file: !2, line: 2, type: !41, scopeLine: 2, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!41 = !DISubroutineType(types: !42)
!42 = !{null, !43}
!43 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !38, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!44 = !DILocalVariable(name: "sum", scope: !22, file: !2, line: 6, type: !25)
!45 = !DILocalVariable(name: "i", scope: !46, file: !2, line: 7, type: !25)
!46 = distinct !DILexicalBlock(scope: !22, file: !2, line: 7, column: 3)
!47 = distinct !DIAssignID()
!48 = !DILocation(line: 0, scope: !22)
!49 = !DILocation(line: 5, column: 3, scope: !22)
!50 = !DILocation(line: 0, scope: !46)
!51 = !DILocation(line: 7, column: 21, scope: !52, atomGroup: 15, atomRank: 1)
!52 = distinct !DILexicalBlock(scope: !46, file: !2, line: 7, column: 3)
!53 = !DILocation(line: 7, column: 3, scope: !46, atomGroup: 16, atomRank: 1)
!54 = !DILocation(line: 7, column: 21, scope: !52, atomGroup: 3, atomRank: 1)
!55 = !DILocation(line: 6, column: 7, scope: !22, atomGroup: 1, atomRank: 1)
!56 = !DILocation(line: 15, column: 1, scope: !22)
!57 = !DILocation(line: 15, column: 1, scope: !22, atomGroup: 14, atomRank: 1)
!58 = !DILocation(line: 8, column: 13, scope: !59)
!59 = distinct !DILexicalBlock(scope: !52, file: !2, line: 7, column: 31)
!60 = !DILocation(line: 8, column: 13, scope: !59, atomGroup: 5, atomRank: 2)
!61 = !DILocation(line: 8, column: 5, scope: !59, atomGroup: 5, atomRank: 1)
!62 = !DILocation(line: 9, column: 20, scope: !63)
!63 = distinct !DILexicalBlock(scope: !59, file: !2, line: 8, column: 21)
!64 = !DILocation(line: 9, column: 17, scope: !63, atomGroup: 6, atomRank: 2)
!65 = !DILocation(line: 9, column: 43, scope: !63, atomGroup: 7, atomRank: 1)
!66 = !DILocation(line: 15, column: 1, scope: !63)
!67 = !DILocation(line: 10, column: 25, scope: !63)
!68 = !{!69, !70, i64 8}
!69 = !{!"_ZTS4Pair", !70, i64 0, !70, i64 8, !70, i64 16}
!70 = !{!"long", !20, i64 0}
!71 = !DILocation(line: 10, column: 17, scope: !63, atomGroup: 8, atomRank: 2)
!72 = !DILocation(line: 10, column: 33, scope: !63, atomGroup: 9, atomRank: 1)
!73 = !DILocation(line: 11, column: 27, scope: !63, atomGroup: 10, atomRank: 2)
!74 = !DILocation(line: 11, column: 21, scope: !63, atomGroup: 10, atomRank: 1)
!75 = !DILocation(line: 12, column: 5, scope: !63)
!76 = !DILocation(line: 7, column: 27, scope: !52, atomGroup: 11, atomRank: 2)
!77 = !DILocation(line: 7, column: 3, scope: !46, atomGroup: 4, atomRank: 1)
!78 = distinct !{!78, !79, !80, !81, !82}
!79 = !DILocation(line: 7, column: 3, scope: !46)
!80 = !DILocation(line: 13, column: 3, scope: !46)
!81 = !{!"llvm.loop.mustprogress"}
!82 = !{!"llvm.loop.unroll.disable"}
!83 = !DISubprogram(name: "risky", linkageName: "_Z5riskyPKci", scope: !2, file: !2, line: 3, type: !84, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!84 = !DISubroutineType(types: !85)
!85 = !{!25, !86, !25}
!86 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4, size: 64)
!87 = !DISubprogram(name: "~Guard", linkageName: "_ZN5GuardD1Ev", scope: !38, file: !2, line: 2, type: !41, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!88 = distinct !DISubprogram(name: "twice", linkageName: "_Z5twiceP4Pairi", scope: !2, file: !2, line: 16, type: !89, scopeLine: 16, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !92, keyInstructions: true)
!89 = !DISubroutineType(types: !90)
!90 = !{!29, !91, !25}
!91 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !26, size: 64)
!92 = !{!93, !94}
!93 = !DILocalVariable(name: "pair", arg: 1, scope: !88, file: !2, line: 16, type: !91)
!94 = !DILocalVariable(name: "n", arg: 2, scope: !88, file: !2, line: 16, type: !25)
!95 = !DILocation(line: 0, scope: !88)
!96 = !DILocation(line: 16, column: 46, scope: !88)
!97 = !{!69, !70, i64 0}
!98 = !DILocation(line: 16, column: 60, scope: !88)
!99 = !{!69, !70, i64 16}
!100 = !DILocation(line: 16, column: 68, scope: !88)
!101 = !DILocation(line: 16, column: 66, scope: !88)
!102 = !DILocation(line: 16, column: 52, scope: !88, atomGroup: 1, atomRank: 2)
!103 = !DILocation(line: 16, column: 33, scope: !88, atomGroup: 1, atomRank: 1)
