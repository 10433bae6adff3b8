//! The things that a device may be able to do.

crate::named! {
    /// One capability of a device.
    #[expect(missing_docs, reason = "the names say it")]
    pub enum Feature {
        /// `D3DPRASTERCAPS_FOGVERTEX`.
        FogVertex = "fog_vertex",
        /// `D3DPRASTERCAPS_FOGTABLE`.
        FogTable = "fog_table",
        /// `D3DPRASTERCAPS_FOGRANGE`.
        FogRange = "fog_range",
        /// `D3DPRASTERCAPS_ZFOG`.
        ZFog = "z_fog",
        /// `D3DPRASTERCAPS_WFOG`.
        WFog = "w_fog",
        /// `D3DPRASTERCAPS_COLORPERSPECTIVE`.
        ColorPerspective = "color_perspective",
        /// `D3DPRASTERCAPS_DEPTHBIAS`.
        DepthBias = "depth_bias",
        /// `D3DPSHADECAPS_FOGGOURAUD`.
        FogGouraud = "fog_gouraud",
        /// `D3DLINECAPS_FOG`.
        LineFog = "line_fog",
        /// `D3DPMISCCAPS_FOGINFVF`.
        FogInFvf = "fog_in_fvf",
        /// `D3DPMISCCAPS_FOGANDSPECULARALPHA`.
        FogAndSpecularAlpha = "fog_and_specular_alpha",
        /// `D3DPMISCCAPS_FOGVERTEXCLAMPED`.
        FogVertexClamped = "fog_vertex_clamped",
        /// `D3DVTXPCAPS_POSITIONALLIGHTS`.
        PositionalLights = "positional_lights",
        /// `D3DVTXPCAPS_DIRECTIONALLIGHTS`.
        DirectionalLights = "directional_lights",
        /// `D3DVTXPCAPS_LOCALVIEWER`.
        LocalViewer = "local_viewer",
        /// `MaxVertexBlendMatrices` is at least 2.
        VertexBlending = "vertex_blending",
        /// `NumSimultaneousRTs` is at least 2, with `D3DPMISCCAPS_MRTPOSTPIXELSHADERBLENDING`.
        SecondTarget = "second_target",
        /// `D3DUSAGE_QUERY_SRGBWRITE` for A8R8G8B8.
        SrgbWrite = "srgb_write",
        /// Points, lines and point sprites, which every Direct3D device has.
        PointsAndLines = "points_and_lines",
        /// `ProcessVertices`, which every Direct3D device has.
        ProcessVertices = "process_vertices",
        Vs11 = "vs_1_1",
        Vs20 = "vs_2_0",
        Vs30 = "vs_3_0",
        Ps11 = "ps_1_1",
        Ps14 = "ps_1_4",
        Ps20 = "ps_2_0",
        Ps30 = "ps_3_0",
        /// A scene's `route`, which a backend without Direct3D's calls may pass over.
        Routes = "routes",
        /// A `vertex_program` or a `pixel_program`: shaders as assembly text.
        Programs = "programs",
        /// Several primitives, strips, fans, indices and fill modes.
        Meshes = "meshes",
        /// Triangles that reach behind the eye.
        BehindEye = "behind_eye",
        /// The viewport's `MinZ` and `MaxZ`.
        DepthRange = "depth_range",
        /// `MaxTextureWidth` and `MaxTextureHeight` are at least 4096.
        LargeTargets = "large_targets",
        /// `MaxVertexBlendMatrices` is at least 4.
        FourMatrices = "four_matrices",
        /// `MaxVertexBlendMatrixIndex` leaves four matrices for vertices with normals.
        IndexedBlending = "indexed_blending",
        /// `D3DVTXPCAPS_TWEENING`.
        Tweening = "tweening",
        /// The display's format is X8R8G8B8.
        BackBuffer = "back_buffer",
        /// `D3DMULTISAMPLE_4_SAMPLES` for A8R8G8B8 and D24S8.
        Multisampling = "multisampling",
        /// Textures in `D3DFMT_DXT1`.
        CompressedTextures = "compressed_textures",
        /// `D3DTEXOPCAPS_BUMPENVMAP`, with textures in `D3DFMT_V8U8`.
        BumpMaps = "bump_maps",
        /// `Direct3DCreate9Ex`.
        ExDevice = "ex_device",
        /// `D3DDEVCAPS_PUREDEVICE`.
        PureDevice = "pure_device",
        /// `D3DCREATE_MIXED_VERTEXPROCESSING`.
        MixedDevice = "mixed_device",
    }
}
