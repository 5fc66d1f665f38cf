//! Small adapters, and lost ones.

use super::*;

fn counting(
    width: usize,
    height: usize,
    engine: &Engine,
    shader: Option<Shader>,
) -> crate::Result<System> {
    let model = Model::record(world(width, height, 0, Boundary::Wrap), |model| {
        model.channel(Domain::Grid, "n")?;
        match shader {
            Some(shader) => model.shader(Domain::Grid, shader),
            None => model.pass(Domain::Grid, &[(0, Expr::tap(0, 0, 0) + Expr::element())]),
        }
        Ok::<_, Error>(())
    });
    System::new(model?, Settings::default(), engine)?.step(2)
}

fn refusal(result: crate::Result<impl Sized>) -> String {
    result.err().expect("it should be refused").to_string()
}

#[test]
fn an_adapters_limits_are_respected_or_refused_by_name() {
    let small = |limits| wgpu::Limits {
        max_compute_workgroups_per_dimension: 10,
        max_storage_buffer_binding_size: 1 << 18,
        ..limits
    };
    let engine = Engine::Gpu(Gpu::open(false, small).unwrap().unwrap());
    assert_eq!(
        values(&counting(150, 101, &engine, None).unwrap(), Domain::Grid, 0),
        (0..15_150).map(|id| 2.0 * id as f32).collect::<Vec<_>>()
    );
    assert!(
        refusal(counting(200, 200, &engine, None))
            .contains("max_compute_workgroups_per_dimension of 10")
    );
    assert!(refusal(counting(300, 300, &engine, None)).contains("max_storage_buffer_binding_size"));
    let kernel = |size: &str| {
        Some(Shader::Kernel(format!("@compute @workgroup_size({size}) fn main() {{}}")))
    };
    assert!(
        refusal(counting(100, 1, &engine, kernel("1")))
            .contains("max_compute_workgroups_per_dimension")
    );
    assert!(
        refusal(counting(100, 1, &engine, kernel("256, 256")))
            .contains("max_compute_invocations_per_workgroup")
    );
    let few = Gpu::open(false, |limits| wgpu::Limits {
        max_storage_buffers_per_shader_stage: 4,
        ..limits
    });
    assert!(refusal(few).contains("max_storage_buffers_per_shader_stage is 4"));
}

#[test]
fn a_lost_device_is_an_error() {
    let gpu = Gpu::open(false, |limits| limits).unwrap().unwrap();
    let before = counting(8, 8, &Engine::Gpu(gpu.clone()), None).unwrap();
    gpu.lose();
    for error in [
        refusal(before.step(1)),
        refusal(before.channel(Domain::Grid, 0)),
        refusal(counting(8, 8, &Engine::Gpu(gpu), None)),
    ] {
        assert!(error.contains("was lost"), "{error}");
    }
    assert_eq!(values(&counting(2, 1, &test_gpu(), None).unwrap(), Domain::Grid, 0), [0.0, 2.0]);
}

#[test]
fn a_shader_cannot_run_on_the_cpu() {
    assert!(
        refusal(counting(8, 8, &Engine::cpu(), Some(Shader::Snippet("n += 1.0;".into()))))
            .contains("must be a GPU")
    );
}
