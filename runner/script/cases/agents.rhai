--- one agent ---
//module
fn alone(program) { agent_world(#{ agents: [#{ at: [10, 10], max_speed: 60, response: 1, program: program }] }) }

--- a program runs in the order that it is written ---
import "one agent" as one;
let start = one::alone(|me| {
    phase("east", || move_for(0.5, seek([200, 10])));
    wait(1);
    let arrived = move_until(|| me.y >= 19.9, seek([me.x, 200]), #{ speed: 30 });
    let gave_up = !wait_until(|| false, #{ max_seconds: 0.5 });
    phase(`${arrived} ${gave_up}`, || ());
});
let end = start.step(200);
check("it went there", end.agents[0].near([40, 20], 1e-9) && end.agents[0].done && start.step(5).agents[0].phase == "east");
check("on those ticks", end.events.map(|event| [event.tick, event.phase]) == [[0, "east"], [140, "true true"]]);

--- a world is a value ---
let start = agent_world(#{ wrap: true, agents: (0..5).map(|n| #{ program: |me| {
    let dice = rng(me.id);
    loop { phase("go", || move_for(dice.float(0.05, 0.3), wander() + separate())); }
} }) });
let middle = start.step(40);
let end = start.step(100);
check("an old state steps again", middle.step(60) == end && start.step(40) == middle && middle != end);
check("with its own log", middle.step(60).events == end.events && middle.events.len() < end.events.len());
check("on any thread", [1, 2, 3].par_map(|n| start.step(100).signature).all(|signature| signature == end.signature));
let penned = middle.set(#{ polygons: [[[60, 60], [140, 60], [140, 140], [60, 140]]] });
let first = penned.step(300);
check("walls come in at their tick", first != middle.step(300) && penned.step(1).step(299) == first && first.agents.all(|a| abs(a.x - 100) < 40));

--- branches add their steering, and a race ends them ---
import "one agent" as one;
let end = one::alone(|me| {
    parallel([|| move_for(1, 0.5 * seek([1e9, 10])), || move_for(0.5, || seek([me.x, 1e9]) * 0.5)]);
    let winner = race([|| phase("slow", || wait(9)), || wait(0.5)]);
    phase(`${winner}`, || wait(9));
}).step(100);
check("both moved it", end.agents[0].near([40, 25], 1e-5));
check("the second won", end.events[-1].tick == 90 && end.agents[0].phase == "1");

--- targets that move ---
let chase = agent_world(#{ agents: [
    #{ at: [10, 10], program: |me| move_until(|| me.near(nearest("prey"), 2), seek(nearest("prey"))) },
    #{ at: [12, 10] },
    #{ at: [100, 100], group: "prey", max_speed: 10, program: |me| move_for(60, flee(actor(0))) },
] }).step(400).agents;
check("it passes the nearer one, and catches its prey", chase[0].done && chase[0].x > 110);

--- a loop that never waits ---
agent_world(#{ agents: [#{}, #{ program: |me| {
    for n in 0..3 { wait(0.1); }
    loop { //! agent 1: the program has gone 2000000 operations without waiting
        try { let x = me.x; } catch {}
    }
} }] }).step(60)

--- an error names the agent and the line ---
fn stray() {
    move_for(1, seek(actor(7))) //! agent 0: `target` is agent 7, but there are 1
}
agent_world(#{ agents: [#{ program: |me| parallel([|| { wait(0.1); stray() }]) }] }).step(60)

--- endless recursion in a program ---
fn deeper(n) { phase("deep", || [n].map(|m| deeper(m + 1))) }
agent_world(#{ agents: [#{ program: |me| deeper(0) }] }).step() //! agent 0: calls are nested past the limit of 64

--- waiting outside a program ---
wait(1) //! only for an agent's `program`

--- waiting in a parallel call ---
agent_world(#{ agents: [#{ program: |me| [1].par_map(|n| wait(1)) }] }).step() //! only for an agent's `program`

--- agents share nothing ---
let total = 0;
agent_world(#{ agents: [#{ program: |me| { total += 1; } }] }) //! cannot change `total`

--- steering that is not used ---
agent_world(#{ agents: [#{ program: |me| { seek([1, 1]); wait(1); } }] }) //! seek

--- a wall outside the world ---
agent_world(#{ walls: [[[0, 0], [300, 0]]] }) //! reach (300, 0)

--- a size and a count read back ---
let world = agent_world(#{ size: [90, 60], agents: [#{}, #{}] });
check("as they were given", world.size == [90, 60] && world.count == 2);
