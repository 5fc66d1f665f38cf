#[global_allocator]
static ALLOCATOR: orbium::worker::CountingAllocator = orbium::worker::CountingAllocator;

fn main() -> std::process::ExitCode {
    orbium::cli::main()
}
