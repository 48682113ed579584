//! The graphs that a server has.

use super::{Remote, keys};
use crate::{Error, GraphList, ListedGraph, text::counted};

impl Remote {
    /// The graphs of every project on the server, or of the one at `place`: a path, or the name of a project.
    pub fn graphs(&self, place: Option<&str>) -> Result<GraphList, Error> {
        let wanted = place.map(|place| super::query::identify(Some(place))).transpose()?.map(|(name, _)| name);
        let (mut link, mut list) = (self.connect()?, GraphList::default());
        let names = link.graphs()?;
        for graph in &names {
            let is_wanted = |(project, _): &(&str, &str)| wanted.as_deref().is_none_or(|wanted| wanted == *project);
            let Some((project, branch)) = keys::parts(graph).filter(is_wanted) else { continue };
            match link.size(graph).and_then(|size| Ok((size, link.info(&keys::info(project, branch))?))) {
                Ok(((num_nodes, num_edges), mut info)) => list.result.push(ListedGraph {
                    project: project.into(),
                    root: self.to_string(),
                    branch: branch.into(),
                    graph: graph.clone(),
                    origin: "remote",
                    commit: info.remove(keys::COMMIT),
                    num_nodes,
                    num_edges,
                }),
                Err(Error::Remote(cause)) => list.notices.push(format!("{graph}: {cause}")),
                Err(error) => return Err(error),
            }
        }
        let unbranched = names.iter().filter(|name| super::migrate::project_of(name).is_some()).count();
        if unbranched > 0 && wanted.is_none() {
            let graphs = counted(unbranched, "graph");
            list.notices.push(format!("Not shown: {graphs} with no branch; see `cgraph migrate --dry-run`"));
        }
        list.result.sort_unstable();
        Ok(GraphList { total: list.result.len(), ..list })
    }
}
